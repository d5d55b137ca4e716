package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/tools/conditions"
	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/link"
)

// devLink is the proxies that serve --link puts on the server's udp and quic addresses.
type devLink struct {
	proxies []*link.Proxy
	// notes are for the user, about the traces.
	notes []string
}

// readDevLink reads a file's name, or a profile and KEY=VALUE pairs with commas between.
func readDevLink(spec string) (cfg link.ProxyConfig, notes []string, err error) {
	if _, missing := os.Stat(spec); missing == nil || strings.HasSuffix(spec, ".yaml") || strings.HasSuffix(spec, ".yml") {
		cfg.Link, notes, err = conditions.Links(spec, nil)
		return cfg, notes, err
	}
	sets := strings.Split(spec, ",")
	for i, set := range sets {
		if !strings.Contains(set, "=") {
			sets[i] = "profile=" + set
		}
	}
	cfg.Link, notes, err = conditions.Links("", sets)
	return cfg, notes, err
}

// startDevLink takes the addresses that the server was to listen on, and moves the server behind them. The caller must
// close the result, also after an error.
func startDevLink(spec string, cfg *server.Config) (*devLink, error) {
	d := new(devLink)
	if spec == "" {
		return d, nil
	}
	if !cfg.Dev {
		return d, errors.New("--link damages every player's traffic, so it needs --dev")
	}
	proxy, notes, err := readDevLink(spec)
	d.notes = notes
	if err == nil {
		err = d.front(proxy, "udp", &cfg.UDP, &cfg.Public.UDPPort)
	}
	if err == nil {
		err = d.front(proxy, "quic", &cfg.QUIC, &cfg.Public.QUICPort)
	}
	if err != nil {
		return d, fmt.Errorf("--link: %w", err)
	}
	return d, nil
}

func (d *devLink) front(cfg link.ProxyConfig, name string, address *string, public *int) error {
	if *address == "" {
		return nil
	}
	// The port is held until the proxy has its own, which can then not be the same.
	behind, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer behind.Close()
	cfg.Listen = *address
	cfg.To = behind.LocalAddr().String()
	p, err := link.NewProxy(transport.OS{}, cfg)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --%s", err, name)
	}
	d.proxies, *address = append(d.proxies, p), cfg.To
	if *public == 0 {
		*public = p.Addr().(*net.UDPAddr).Port
	}
	return nil
}

func (d *devLink) close() {
	for _, p := range d.proxies {
		p.Close()
	}
}
