package server

import (
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/server/internal/edge"
	"github.com/tickhold/tickhold/server/internal/store"
)

// Fact is one line of an overview.
type Fact struct {
	Topic, Text string
}

// Overview says in plain words what a server with these settings opens to whom, and where its data lies. It holds no
// secret. Ask before Start, to learn which files will be new.
func (c Config) Overview() []Fact {
	c = c.inForce()
	return []Fact{
		{"Lobby", c.describeLobby()},
		{"Carriers", "udp is " + describePort(c.UDP) + "; quic is " + describePort(c.QUIC)},
		{"Logins", c.describeLogins()},
		{"Watching", c.describeWatching()},
		{"Studio", c.describeStudio()},
		{"Admin", c.describeAdmin()},
		{"Data", c.describeData()},
		{"Accounts", c.describeDatabase()},
	}
}

func describePort(address string) string {
	switch {
	case address == "":
		return "off"
	case edge.Loopback(address):
		return address + ", for this machine only"
	}
	return address + ", open to the network"
}

func (c Config) describeLobby() string {
	port := describePort(c.HTTP)
	switch {
	case c.https():
		return port + ", with TLS"
	case len(c.TrustedProxies) > 0:
		return port + ", with no TLS of its own, behind the proxy " + strings.Join(c.TrustedProxies, " or ")
	case edge.Loopback(c.HTTP):
		return port
	}
	return port + ", with no TLS: logins and seat secrets travel in the clear"
}

func (c Config) describeLogins() string {
	own := c.Login.JWKSURL+c.Login.KeyFile+c.Login.Secret != ""
	switch {
	case c.Login.Guests && own:
		return "anyone as a guest, and those with a token of your login"
	case c.Login.Guests:
		return "anyone, as a guest"
	case own:
		return "only those with a token of your login"
	}
	return "none; set login.guests or a login of your own, or hand out seats from your backend"
}

func (c Config) describeWatching() string {
	switch {
	case c.Dev:
		return "anyone may watch every room"
	case c.Queue.Listed:
		return "any player may watch the queue's matches, and the rooms that are opened as listed"
	}
	return "the queue's matches are not listed; any player may watch a room that is opened as listed"
}

func (c Config) describeStudio() string {
	switch {
	case len(c.APIKeys) > 0:
		return "its calls need one of api_keys"
	case c.Dev:
		return "its calls are open to this machine with no key, and closed to others"
	}
	return "its calls are closed, since api_keys is empty"
}

func (c Config) describeAdmin() string {
	port := describePort(c.Admin)
	switch {
	case c.Admin == "":
		return port
	case !edge.Loopback(c.Admin):
		return port + ", with no TLS; it needs admin_key"
	case c.AdminKey != "":
		return port + "; all but /metrics needs admin_key"
	case c.Dev:
		return port + ", with no key"
	}
	return port + "; all but /metrics is closed, since admin_key is not set"
}

func (c Config) describeData() string {
	if c.Data == "" {
		return "no folder: matches end with the server, and no replay is kept"
	}
	return describePath(c.Data, missing(c.dataPath(lockFile)))
}

func (c Config) describeDatabase() string {
	path := c.sqlitePath()
	switch {
	case store.IsPostgres(c.Database):
		return "in PostgreSQL"
	case path == "":
		return "in memory, and lost when the server stops"
	}
	return "in " + describePath(path, missing(path))
}

func describePath(path string, isNew bool) string {
	if isNew {
		return fmt.Sprintf("%s (new and empty)", fullPath(path))
	}
	return fullPath(path)
}
