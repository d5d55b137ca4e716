package linkcontrol

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/tools/conditions"
	"github.com/tickhold/tickhold/transport/link"
)

//go:embed page
var pageFiles embed.FS

const maxBody = 16 << 10

type control struct {
	proxy *link.Proxy
	meter *Meter

	mu         sync.Mutex
	conditions string
	outageEnds time.Time
}

func (c *control) routes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /{$}":           pageFile("index.html"),
		"GET /page.css":      pageFile("page.css"),
		"GET /page.js":       pageFile("page.js"),
		"GET /state":         c.state,
		"PUT /conditions":    c.change(c.lay),
		"DELETE /conditions": c.change(c.lift),
		"POST /outage":       c.change(c.cut),
	}
}

func pageFile(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, pageFiles, "page/"+name) }
}

func (c *control) state(w http.ResponseWriter, _ *http.Request) {
	clients, refused := c.proxy.Clients()
	state := map[string]any{
		"clients": append([]link.Proxied{}, clients...),
		"refused": refused,
		"samples": c.meter.finished(),
	}
	c.mu.Lock()
	state["conditions"] = c.conditions
	state["outage_seconds"] = max(time.Until(c.outageEnds), 0).Seconds()
	c.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(state) // the reader has gone
}

// change hands a request's body to apply, under the lock.
func (c *control) change(apply func(settings.File) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			http.Error(w, fmt.Sprintf("%v; a body has at most %d KB", err, maxBody>>10), http.StatusBadRequest)
			return
		}
		c.mu.Lock()
		err = apply(settings.File{Name: "request", Data: body})
		c.mu.Unlock()
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

func (c *control) lay(body settings.File) error {
	overlay, err := conditions.ReadOverlay(body)
	if err != nil {
		return err
	}
	c.proxy.Lay(overlay)
	c.conditions = string(body.Data)
	return nil
}

func (c *control) lift(settings.File) error {
	c.proxy.Lay(link.Overlay{})
	c.conditions = ""
	return nil
}

func (c *control) cut(body settings.File) error {
	var outage struct {
		For time.Duration `json:"for" required:"true" range:"1ms..1h"`
	}
	if err := settings.Read(&outage, body); err != nil {
		return err
	}
	c.proxy.Cut(outage.For)
	if ends := time.Now().Add(outage.For); ends.After(c.outageEnds) {
		c.outageEnds = ends
	}
	return nil
}
