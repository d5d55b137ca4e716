package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresTimeout     = 5 * time.Second
	postgresConnections = 16
	// idlePing is how long a connection may idle unchecked, and how long its host then has to answer.
	idlePing = time.Second
	// migrationWait is how long a node waits for another to bring the schema up to date.
	migrationWait = 10 * time.Minute
)

func openPostgres(where string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(where)
	if err != nil {
		// The driver's message quotes the URL, and cannot always find the password in one that is malformed.
		return nil, errors.New("the URL must look like postgres://user:password@host:5432/name")
	}
	// A pooler may give each transaction another session, so no statement is prepared under a name.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.ConnectTimeout = postgresTimeout
	var options []stdlib.OptionOpenDB
	if hosts := countHosts(config); hosts > 1 {
		// One call has the time to try every host, and to run its statements.
		config.ConnectTimeout = postgresTimeout / time.Duration(hosts+1)
		if config.ValidateConnect == nil {
			// A standby would take the connection, and then refuse every write for as long as it lasts.
			config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
		}
		options = append(options, stdlib.OptionShouldPing(closeIfHung), stdlib.OptionResetSession(discardIfClosed))
	}
	db := stdlib.OpenDB(*config, options...)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return db, nil
}

// countHosts counts a host once, though the driver lists it both with TLS and without.
func countHosts(config *pgx.ConnConfig) int {
	type host struct {
		name string
		port uint16
	}
	hosts := map[host]bool{{config.Host, config.Port}: true}
	for _, other := range config.Fallbacks {
		hosts[host{other.Host, other.Port}] = true
	}
	return len(hosts)
}

// closeIfHung takes the place of the driver's ping, which would spend all of a call's time on a host that hangs.
func closeIfHung(ctx context.Context, idle stdlib.ShouldPingParams) bool {
	if idle.IdleDuration > idlePing {
		ctx, cancel := context.WithTimeout(ctx, idlePing)
		defer cancel()
		if idle.Conn.Ping(ctx) != nil {
			_ = idle.Conn.Close(ctx) // it is broken already
		}
	}
	return false
}

func discardIfClosed(_ context.Context, conn *pgx.Conn) error {
	if conn.IsClosed() {
		return driver.ErrBadConn
	}
	return nil
}

// migrationLock is a lease in a table, since a session's lock would stay with whichever session a pooler had lent.
func migrationLock() (lock.Locker, error) {
	return lock.NewPostgresTableLocker(lock.WithTableLockTimeout(time.Second, uint64(migrationWait/time.Second)))
}
