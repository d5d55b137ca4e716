// Package lobby answers the calls of players and of the studio's backend: logins, matches, seats, results and replays.
// It keeps no lasting state of its own. Which rooms exist is the store's to say, who waits is the Queue's, and the
// rooms themselves are the Fleet's, so any node's lobby can serve any player.
package lobby

import (
	"context"
	"crypto/rand"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/edge"
	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/server/internal/maps"
	"github.com/tickhold/tickhold/server/internal/queue"
	"github.com/tickhold/tickhold/server/internal/store"
	"github.com/tickhold/tickhold/server/internal/ticket"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/transport"
)

// Fleet is the nodes that run rooms.
type Fleet interface {
	// Place names the node for a new room, or returns engine.ErrFull.
	Place(ctx context.Context, game *sim.Game) (node string, err error)
	Node(name string) Node
}

// Node is one server's rooms. Its methods and errors are an engine.Engine's.
type Node interface {
	// Open is given the players' worst round trip to each region, in milliseconds.
	Open(id string, content *sim.Content, setup sim.Setup, pings map[string]int) error
	Join(room string, p sim.Player) error
	Remove(room, account string, why *transport.Closed) error
	Signal(room, name string, data []byte) error
	Abandon(room string) error
	Room(room string) (engine.RoomInfo, error)
	Rooms() []engine.RoomInfo
	// Endpoints says where a room's node listens, for a client that reached the lobby by via.
	Endpoints(room string, via Via) ([]transport.Endpoint, error)
}

// Via is how a client reached the lobby: "http" or "https", and the host with its port.
type Via struct{ Scheme, Host string }

// Queue holds those who wait. Its methods are a queue.Queue's, which calls OpenGroup.
type Queue interface {
	Enter(ctx context.Context, s queue.Search) error
	Cancel(ctx context.Context, account string) error
	Start(ctx context.Context, account, code string) error
	Look(ctx context.Context, account string, wait time.Duration) (*api.Status, error)
}

// Replays holds the journals of matches. A missing one is fs.ErrNotExist.
type Replays interface {
	Open(room string) (io.ReadSeekCloser, error)
	Delete(room string) error
}

// Options configure a Lobby.
type Options struct {
	Store   *store.Store
	Fleet   Fleet
	Queue   Queue
	Replays Replays
	Maps    *maps.Library
	Keys    *ticket.Ring
	// Studio is nil when the studio has no login of its own.
	Studio  *ticket.Studio
	APIKeys []string
	// FirstTick is each new room's sim.Setup.Start.
	FirstTick uint32
	// Dev makes a guest for a call with no login, and with no APIKeys asks its own machine for none.
	Dev    bool
	Guests bool
	// Listed lets any player watch the matches of the public queue.
	Listed                  bool
	SessionLife, TicketLife time.Duration
	Policy                  store.Policy
	// NewGuests limits how fast an address makes accounts.
	NewGuests *edge.Buckets
	// Settled is called once the end of a match is safe in the store. It may be nil.
	Settled func(room string)
	// Regions lists a cluster's regions. It may be nil.
	Regions func() []api.Region
	Log     *zap.Logger
	Metrics prometheus.Registerer
}

// RejoinLife outlasts any match.
const RejoinLife = 24 * time.Hour

// Lobby serves the calls. Any goroutine may use it, while Run runs.
type Lobby struct {
	Options
	requests, matches *prometheus.CounterVec
	endings           endings
	// busy holds the accounts that are entering a match, so that none enters two at once.
	busy       sync.Map
	warnOfData sync.Once
	// listing holds its one value while no one is using it.
	listing chan *listing
	// rendering holds a value while a replay's frames are being made.
	rendering chan struct{}
}

// New returns a lobby.
func New(opts Options) *Lobby {
	metrics := promauto.With(opts.Metrics)
	l := &Lobby{
		Options: opts, listing: make(chan *listing, 1), endings: endings{wake: make(chan struct{}, 1)},
		rendering: make(chan struct{}, 1),
		requests: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "tickhold_lobby_requests_total", Help: "Calls of the lobby, by route and by error code or ok.",
		}, []string{"route", "result"}),
		matches: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "tickhold_matches_total", Help: "Matches whose end was stored.",
		}, []string{"game", "state"}),
	}
	metrics.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "tickhold_results_pending", Help: "Ends of matches that wait for the database.",
	}, func() float64 { return float64(l.Pending()) })
	// An alert on an increase misses the first match of a series that did not start at 0.
	for _, game := range opts.Maps.Games() {
		for _, state := range []api.MatchState{api.Finished, api.Abandoned, api.Failed} {
			l.matches.WithLabelValues(game.Name(), string(state))
		}
	}
	l.listing <- new(listing)
	return l
}

// newID has 80 random bits.
func newID() string { return strings.ToLower(rand.Text()[:16]) }
