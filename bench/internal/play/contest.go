package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tickhold/tickhold/bench/internal/child"
	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/rival"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/tools/conditions"
	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/link"
)

// ContenderVariable tells a worker to call Contend, and with which name.
const ContenderVariable = "TICKHOLD_BENCH_CONTENDER"

// patience is how long a rival may take to start, and to end.
const patience = 10 * time.Second

// contest is a trial on the path proxy: a rival's server and its clients, as two processes with a link for each player
// between them. The only clock is this process's.
type contest struct {
	*network
	server, clients *rival.Process
	referee         *referee
	groups          []traffic
}

func runContest(n *network, p Place) (figure.Outcome, error) {
	spec, err := contender(n.trial.Carrier, p.Scratch)
	if err != nil {
		return figure.Outcome{}, err
	}
	c := &contest{network: n, referee: newReferee(n), groups: make([]traffic, len(n.trial.Groups))}
	if c.server, err = rival.Start("server", spec); err != nil {
		return figure.Outcome{}, err
	}
	defer c.server.Stop()
	ready, settings, err := c.server.Greet(patience)
	if err != nil {
		return figure.Outcome{}, err
	}
	if c.clients, err = rival.Start("client", spec); err != nil {
		return figure.Outcome{}, err
	}
	defer c.clients.Stop()
	n.begin()
	var ports []string
	for i := range n.trial.Connections {
		proxy, err := c.addPlayer(i, ready.Number)
		if err != nil {
			return figure.Outcome{}, err
		}
		defer proxy.Close()
		ports = append(ports, strconv.Itoa(proxy.Addr().(*net.UDPAddr).Port))
	}
	if err := c.clients.Tell("connect %s %s", cmp.Or(ready.Text, "-"), strings.Join(ports, " ")); err != nil {
		return figure.Outcome{}, err
	}
	stop := watchLateness()
	err = c.play()
	notes := stop()
	if err != nil {
		return figure.Outcome{}, err
	}
	o := c.outcome()
	o.Notes = append(o.Notes, notes...)
	o.Settings = n.trial.Carrier + ": " + cmp.Or(settings, "it printed no settings")
	return o, nil
}

func contender(name, scratch string) (child.Spec, error) {
	if scenario.IsProgram(name) {
		return child.Spec{Command: []string{name}}, nil
	}
	if name == scenario.ENet {
		program, err := rival.BuildENet(context.Background(), scratch)
		return child.Spec{Command: []string{program}}, err
	}
	self, err := os.Executable()
	return child.Spec{Command: append([]string{self}, os.Args[1:]...), Env: []string{ContenderVariable + "=" + name}}, err
}

func (c *contest) addPlayer(i, serverPort int) (*link.Proxy, error) {
	t := c.trial
	group := t.GroupOf[i%t.Players]
	cfg := conditions.Config(c.random.Uint64(), &t.Network, &t.Groups[group].Network)
	proxy, err := link.NewProxy(transport.OS{}, link.ProxyConfig{
		Listen: rival.Loopback, To: "127.0.0.1:" + strconv.Itoa(serverPort), Idle: 2 * time.Hour,
		Link: func(int, netip.AddrPort) link.Config {
			own := cfg
			own.After = time.Until(c.start)
			return own
		},
	})
	if err != nil {
		return nil, err
	}
	p := &contestant{number: i, link: &access{stats: func() link.Stats { return carried(proxy) }}}
	p.group = &c.groups[group]
	p.group.links = append(p.group.links, p.link)
	for flow := range p.next {
		p.next[flow] = time.Now().Add(time.Duration(c.random.Int64N(int64(time.Second))))
	}
	c.referee.players = append(c.referee.players, p)
	return proxy, nil
}

// carried adds up all the sockets from which a player has sent.
func carried(proxy *link.Proxy) (sum link.Stats) {
	sockets, _ := proxy.Clients()
	for _, s := range sockets {
		sum.Up.Packets += s.Up.Packets
		sum.Up.Bytes += s.Up.Bytes
		sum.Down.Packets += s.Down.Packets
		sum.Down.Bytes += s.Down.Bytes
	}
	return sum
}

func (c *contest) play() error {
	players := c.referee.players
	for _, p := range players {
		if err := c.clients.Tell("reliable %d %x", p.number, c.referee.issue(p, flowHello, 8)); err != nil {
			return err
		}
	}
	if err := c.run(c.start); err != nil {
		return err
	}
	for _, p := range players {
		p.link.before = p.link.stats()
	}
	if err := c.run(c.end); err != nil {
		return err
	}
	for _, p := range players {
		p.link.after = p.link.stats()
	}
	if err := c.run(c.end.Add(stragglers)); err != nil {
		return err
	}
	for _, p := range players {
		p.giveUp(time.Now())
	}
	if err := errors.Join(c.clients.Finish(patience), c.server.Finish(patience)); err != nil {
		return err
	}
	return c.referee.audit()
}

func (c *contest) run(until time.Time) error {
	due := time.NewTimer(0)
	defer due.Stop()
	for time.Now().Before(until) {
		var err error
		select {
		case l, open := <-c.server.Lines:
			if !open {
				return c.server.Err()
			}
			err = c.referee.hear(l, true)
		case l, open := <-c.clients.Lines:
			if !open {
				return c.clients.Err()
			}
			err = c.referee.hear(l, false)
		case <-due.C:
			var next time.Time
			next, err = c.send(until)
			due.Reset(time.Until(next))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// send sends what is due, and says when more is, or else until.
func (c *contest) send(until time.Time) (next time.Time, err error) {
	next = until
	t := c.trial.Traffic
	for _, p := range c.referee.players {
		for flow, f := range [flows]scenario.Flow{t.Up, t.Down, t.Reliable} {
			if f.Rate == 0 {
				continue
			}
			if !p.next[flow].After(time.Now()) {
				p.next[flow] = p.next[flow].Add(time.Duration(float64(time.Second) / f.Rate))
				if err := c.sendOne(p, flow, f.Bytes); err != nil {
					return next, err
				}
			}
			if p.next[flow].Before(next) {
				next = p.next[flow]
			}
		}
	}
	return next, nil
}

func (c *contest) sendOne(p *contestant, flow, size int) error {
	if p.joined.IsZero() {
		return nil
	}
	message := c.referee.issue(p, flow, size)
	switch flow {
	case flowUp:
		return c.clients.Tell("unreliable %d %x", p.number, message)
	case flowDown:
		return c.server.Tell("unreliable %d %x", p.conn, message)
	}
	return c.server.Tell("reliable %d %x", p.conn, message)
}

func (c *contest) outcome() figure.Outcome {
	t := c.trial
	o := figure.Outcome{Path: t.Path}
	late := 0
	for _, p := range c.referee.players {
		if p.joined.IsZero() {
			p.fail()
		} else if p.joined.After(c.start) {
			late++
		}
	}
	if late > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("%d of the players connected after the warm-up and sent less, so the bytes are understated", late))
	}
	for i := range c.groups {
		v := c.groups[i].values()
		c.cost(v, c.groups[i].links, t.Traffic.Up.Rate, t.Traffic.Down.Rate)
		o.Groups = append(o.Groups, figure.Group{Name: t.Groups[i].Name, Values: v})
	}
	return o
}
