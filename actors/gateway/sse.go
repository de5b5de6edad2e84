package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/muster/muster/domain"
)

const eventStream = "text/event-stream"

// A frame is one server-sent event.
type frame[T any] struct {
	id   string // empty if it cannot be resumed from
	name string
	data T
	// more is set if the next frame is at hand, so this one need not be flushed.
	more bool
}

// A source is an open stream. Next returns io.EOF at its natural end.
type source[T any] struct {
	// id is where the stream starts, if it can be resumed.
	id    string
	next  func(context.Context) (frame[T], error)
	close func()
}

// endID is the id that follows a stream's last event. A browser connects again with it, and is then told to stop.
const endID = "end"

// serveStream adds and documents a route that answers with events of type T.
func serveStream[T any](g *Gateway, rt route, open func(*request) (source[T], error)) {
	g.document(rt, eventStream, reflect.TypeFor[T]())
	g.handle(rt, func(r *request) error {
		if rt.ends && r.Header.Get("Last-Event-ID") == endID {
			r.w.WriteHeader(http.StatusNoContent)
			return nil
		}
		if err := g.openStream(r); err != nil {
			return err
		}
		defer g.closeStream(r)
		s, err := open(r)
		if err != nil {
			return err
		}
		defer s.close()
		out := g.startStream(r, s.id)
		if r.Method != http.MethodHead {
			pump(g, r, s, out)
		}
		return nil
	}, g.refuseStream)
}

// refuseStream tells an EventSource of a passing fault inside a stream,
// since after any status but 200 it never connects again.
func (g *Gateway) refuseStream(r *request, err error) {
	p := problemOf(err)
	if !r.isToldInStream(p.Code) {
		g.refuseRequest(r, err)
		return
	}
	g.meter.Refused(p.Code)
	g.startStream(r, r.Header.Get("Last-Event-ID")).end(err)
}

// isToldInStream leaves a limit its status for a client that may be no browser, and so can heed Retry-After.
func (r *request) isToldInStream(code domain.Code) bool {
	if !strings.Contains(r.Header.Get("Accept"), eventStream) {
		return false
	}
	browser := r.Header.Get("Sec-Fetch-Dest") != ""
	switch code {
	case errRateLimited:
		return browser
	case domain.ErrOverloaded:
		return browser || r.URL.Query().Has("token")
	}
	return statuses[code] == http.StatusServiceUnavailable
}

// startStream sends the id first, so that a client which gets no event still resumes from there.
func (g *Gateway) startStream(r *request, id string) *eventWriter {
	r.w.Header().Set("Content-Type", eventStream)
	r.w.Header().Set("Cache-Control", "no-store")
	r.w.Header().Set("X-Accel-Buffering", "no")
	out := &eventWriter{w: r.w, control: http.NewResponseController(r.w), stallLimit: g.stallLimit}
	_ = out.control.SetReadDeadline(time.Time{}) // a writer without deadlines has none to lift
	if id != "" {
		out.write("id: "+id+"\n", true)
	}
	out.write("retry: 1000\n: open\n\n", false)
	return out
}

// pump writes frames and heartbeats until the source, the client or the server is done.
func pump[T any](g *Gateway, r *request, s source[T], out *eventWriter) {
	ctx, cancel := context.WithCancel(r.connected)
	defer cancel()
	defer context.AfterFunc(g.serving, cancel)()
	for more := false; out.err == nil; {
		beat := ctx
		stop := func() {}
		if !more {
			beat, stop = context.WithTimeout(ctx, g.heartbeat)
		}
		f, err := s.next(beat)
		quiet := beat.Err() != nil
		stop()
		more = f.more
		switch {
		case err == nil:
			f.writeTo(out)
		case r.connected.Err() != nil:
			return
		case errors.Is(err, io.EOF):
			out.write("id: "+endID+"\n: over\n\n", false)
			return
		case ctx.Err() != nil:
			out.end(errors.New("the service is shutting down; connect again"))
			return
		case quiet:
			out.write(": heartbeat\n\n", false)
		default:
			out.end(r.tell(err))
			return
		}
	}
}

// streamEnd is the last event of a stream that was cut off.
type streamEnd struct {
	Type string    `json:"type" enum:"stream.ended"`
	At   time.Time `json:"at"`
	Data problem   `json:"data"`
}

func (f frame[T]) writeTo(e *eventWriter) {
	held := e.buffer()
	if f.id != "" {
		held.WriteString("id: " + f.id + "\n")
	}
	held.WriteString("event: " + f.name + "\ndata: ")
	_ = json.NewEncoder(held).Encode(f.data) // what the engine holds was JSON when it came in
	e.write("\n", f.more)
}

// mostHeld is how many bytes of frames may wait for those that follow at once.
const mostHeld = 64 << 10

type eventWriter struct {
	w          io.Writer
	control    *http.ResponseController
	stallLimit time.Duration
	held       *bytes.Buffer // nil while the stream is idle
	err        error
}

var frameBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (e *eventWriter) buffer() *bytes.Buffer {
	if e.held == nil {
		e.held = frameBuffers.Get().(*bytes.Buffer)
	}
	return e.held
}

func (e *eventWriter) write(text string, more bool) {
	e.buffer().WriteString(text)
	if more && e.held.Len() < mostHeld {
		return
	}
	_ = e.control.SetWriteDeadline(time.Now().Add(e.stallLimit)) // a writer without deadlines is its owner's affair
	_, e.err = e.held.WriteTo(e.w)
	if e.err == nil && !more {
		e.err = e.control.Flush()
		frameBuffers.Put(e.held)
		e.held = nil
		_ = e.control.SetWriteDeadline(time.Time{}) // HTTP/2 would enforce it on an idle stream too
	}
}

func (e *eventWriter) end(cause error) {
	frame[streamEnd]{name: "stream.ended", data: streamEnd{"stream.ended", time.Now().UTC(), problemOf(cause)}}.writeTo(e)
}
