//go:build postgres

package store

import (
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// A relay is one host of a database. Once hung it still accepts, and passes nothing on.
type relay struct {
	net.Listener
	hung atomic.Bool
}

func newRelay(t *testing.T, to *pgconn.Config) *relay {
	r := &relay{Listener: must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() { r.Close() })
	go func() {
		for {
			client, err := r.Accept()
			if err != nil {
				return
			}
			go r.pass(client, to)
		}
	}()
	return r
}

func (r *relay) pass(client net.Conn, to *pgconn.Config) {
	defer client.Close()
	database, err := net.Dial(pgconn.NetworkAddress(to.Host, to.Port))
	if err != nil {
		return
	}
	defer database.Close()
	go func() { _, _ = io.Copy(client, database) }()
	buffer := make([]byte, 4096)
	for {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		if !r.hung.Load() {
			_, _ = database.Write(buffer[:n])
		}
	}
}

func twoHosts(t *testing.T) (where string, first *relay) {
	config := must(pgconn.ParseConfig(newDatabase(t)))
	first = newRelay(t, config)
	return fmt.Sprintf("postgres://%s@%s,%s/%s", config.User, first.Addr(), newRelay(t, config).Addr(), config.Database), first
}

func TestTheSecondHostIsReachedWhenTheFirstHangsAtTheStart(t *testing.T) {
	t.Parallel()
	where, first := twoHosts(t)
	first.hung.Store(true)
	s := open(t, where)
	s.db.SetMaxIdleConns(0) // so the call has to connect within its own time
	check(t, s.Login(t.Context(), "ada", "Ada", true))
}

func TestTheSecondHostIsReachedWhenTheFirstHangsLater(t *testing.T) {
	t.Parallel()
	where, first := twoHosts(t)
	s := open(t, where)
	var calls sync.WaitGroup
	for range postgresConnections {
		calls.Go(func() { _ = s.exec(t.Context(), `SELECT pg_sleep(0.2)`) })
	}
	calls.Wait()
	first.hung.Store(true)
	time.Sleep(idlePing)
	// On a busy machine the first call may run out of time. Those after it must not, one for each dead connection.
	_ = s.Ping(t.Context())
	for range 3 {
		check(t, s.Login(t.Context(), "ada", "Ada", true))
	}
}
