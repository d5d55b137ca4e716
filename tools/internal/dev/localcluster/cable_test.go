//go:build unix && cluster

package main

import (
	"net"
	"sync"
)

// cable is a TCP proxy that passes nothing while pulled is held, and then all that waited, as a real partition does.
type cable struct {
	net.Listener
	pulled sync.RWMutex
}

func (f *fleet) cableTo(address string) *cable {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	f.Cleanup(func() { _ = l.Close() })
	c := &cable{Listener: l}
	go func() {
		for {
			near, err := l.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", address)
			if err != nil {
				_ = near.Close()
				continue
			}
			go c.pass(near, far)
			go c.pass(far, near)
		}
	}()
	return c
}

func (c *cable) pass(from, to net.Conn) {
	defer to.Close()
	for buf := make([]byte, 32<<10); ; {
		n, err := from.Read(buf)
		c.pulled.RLock()
		_, errWrite := to.Write(buf[:n])
		c.pulled.RUnlock()
		if err != nil || errWrite != nil {
			return
		}
	}
}
