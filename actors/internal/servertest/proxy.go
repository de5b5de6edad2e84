//go:build unix

package servertest

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// A Proxy stands between a client and a server, as a network that can stop.
type Proxy struct {
	Address string
	flowing sync.RWMutex
	era     atomic.Int64 // how often its connections were silenced
	trap    atomic.Pointer[trap]
}

// A trap is a cut that waits for some text to come by.
type trap struct {
	text   []byte
	sprung chan struct{}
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
			go p.forward(client, server, p.era.Load())
			go p.forward(server, client, p.era.Load())
		}
	}()
	return p
}

// Cut holds back every byte, and closes nothing. When it heals they arrive late.
func (p *Proxy) Cut() (heal func()) {
	p.flowing.Lock()
	return p.flowing.Unlock
}

// CutAt runs some work, and makes a [Proxy.Cut] just before the first bytes that have a text in them.
// It returns then, while the work goes on, or with nil if the work ends first.
func (p *Proxy) CutAt(text string, work func()) (heal func()) {
	t := &trap{[]byte(text), make(chan struct{})}
	p.trap.Store(t)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-t.sprung:
	case <-done:
		if p.trap.CompareAndSwap(t, nil) {
			return nil
		}
		<-t.sprung
	}
	return p.flowing.Unlock
}

// Silence drops every byte of the connections that are open now, as a firewall does that has forgotten them.
// New ones work.
func (p *Proxy) Silence() { p.era.Add(1) }

func (p *Proxy) forward(from, to net.Conn, era int64) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if t := p.trap.Load(); t != nil && bytes.Contains(buffer[:n], t.text) && p.trap.CompareAndSwap(t, nil) {
			p.flowing.Lock()
			close(t.sprung)
		}
		p.flowing.RLock()
		p.flowing.RUnlock() //nolint:staticcheck // only waits for the cut to heal
		if p.era.Load() != era {
			n = 0
		}
		if _, unsent := to.Write(buffer[:n]); err != nil || unsent != nil {
			return
		}
	}
}
