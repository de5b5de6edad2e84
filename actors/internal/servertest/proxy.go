//go:build unix

package servertest

import (
	"net"
	"sync"
	"testing"
)

// A Proxy stands between a client and a server, as a network that can stop.
type Proxy struct {
	Address string
	flowing sync.RWMutex
}

// StartProxy forwards connections to an address until the test ends.
func StartProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	p := &Proxy{Address: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			go p.forward(client, server)
			go p.forward(server, client)
		}
	}()
	return p
}

// Cut holds back every byte, and closes nothing. When it heals they arrive late.
func (p *Proxy) Cut() (heal func()) {
	p.flowing.Lock()
	return p.flowing.Unlock
}

func (p *Proxy) forward(from, to net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		p.flowing.RLock()
		p.flowing.RUnlock() //nolint:staticcheck // only waits for the cut to heal
		if _, unsent := to.Write(buffer[:n]); err != nil || unsent != nil {
			return
		}
	}
}
