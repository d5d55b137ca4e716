package server

import (
	"net/http"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/edge"
)

// pingEvery bounds what probes ask of the database, since nothing limits the probes themselves.
const pingEvery = 250 * time.Millisecond

func isProbe(r *http.Request) bool {
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	return reads && (r.URL.Path == "/healthz" || r.URL.Path == "/readyz")
}

func (s *Server) healthMux(database *edge.Check) *http.ServeMux {
	mux := http.NewServeMux()
	ok := map[string]string{"status": "ok"}
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { edge.Reply(w, ok) })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.node.Engine.Stuck():
			edge.Refuse(w, api.Errorf(api.Unavailable, "a room's game code does not return"))
		case s.node.Draining():
			edge.Refuse(w, api.Errorf(api.Unavailable, "the server is finishing its matches"))
		case s.journals.Healthy() != nil:
			edge.Refuse(w, api.Errorf(api.Unavailable, "the disk is full or failing"))
		case database.Result(r.Context()) != nil:
			edge.Refuse(w, api.Errorf(api.Unavailable, "the database is unavailable"))
		default:
			edge.Reply(w, ok)
		}
	})
	return mux
}
