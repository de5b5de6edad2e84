package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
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

// serveStream adds and documents a route that answers with events of type T.
func serveStream[T any](g *Gateway, rt route, open func(*request) (source[T], error)) {
	g.document(rt, eventStream, reflect.TypeFor[T]())
	g.serve(rt, func(r *request) error {
		defer g.streams.Add(-1)
		if g.streams.Add(1) > int64(g.options.MaxStreams) {
			return domain.ErrOverloaded.Errorf("the limit of %d open streams is reached", g.options.MaxStreams)
		}
		s, err := open(r)
		if err != nil {
			return err
		}
		defer s.close()
		r.w.Header().Set("Content-Type", eventStream)
		r.w.Header().Set("Cache-Control", "no-store")
		r.w.Header().Set("X-Accel-Buffering", "no")
		if r.Method != http.MethodHead {
			pump(g, r, s)
		}
		return nil
	})
}

// pump writes frames and heartbeats until the source, the client or the server is done.
func pump[T any](g *Gateway, r *request, s source[T]) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(g.serving, cancel)()
	out := eventWriter{w: r.w, control: http.NewResponseController(r.w), stallLimit: g.stallLimit}
	_ = out.control.SetReadDeadline(time.Time{}) // a writer without deadlines has none to lift
	if s.id != "" {
		out.write("id: "+s.id+"\n", true) // so that a client which gets no event still resumes from here
	}
	out.write(": open\n\n", false)
	for out.err == nil {
		beat, stop := context.WithTimeout(ctx, g.heartbeat)
		f, err := s.next(beat)
		quiet := beat.Err() != nil
		stop()
		switch {
		case err == nil:
			out.write(f.text(), f.more)
		case errors.Is(err, io.EOF) || r.Context().Err() != nil:
			return
		case quiet && ctx.Err() == nil:
			out.write(": heartbeat\n\n", false)
		default:
			if err = r.tell(err); ctx.Err() != nil {
				err = errors.New("the service is shutting down; connect again")
			}
			out.write(frame[streamEnd]{name: "stream.ended", data: streamEnd{"stream.ended", time.Now().UTC(), problemOf(err)}}.text(), false)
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

func (f frame[T]) text() string {
	data, _ := json.Marshal(f.data) // what the engine holds was JSON when it came in
	if f.id == "" {
		return fmt.Sprintf("event: %s\ndata: %s\n\n", f.name, data)
	}
	return fmt.Sprintf("id: %s\nevent: %s\ndata: %s\n\n", f.id, f.name, data)
}

type eventWriter struct {
	w          io.Writer
	control    *http.ResponseController
	stallLimit time.Duration
	err        error
}

func (e *eventWriter) write(text string, more bool) {
	_ = e.control.SetWriteDeadline(time.Now().Add(e.stallLimit)) // a writer without deadlines is its owner's affair
	if _, e.err = io.WriteString(e.w, text); e.err == nil && !more {
		e.err = e.control.Flush()
		_ = e.control.SetWriteDeadline(time.Time{}) // HTTP/2 would enforce it on an idle stream too
	}
}
