package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

// longestWait is under the 30 seconds at which many proxies and serverless platforms give up.
const longestWait = 25 * time.Second

var waitParam = param{
	name: "wait", kind: "string", pattern: "^([0-9]{1,2}|([0-9.]+m?s)+)$",
	summary: "How long the answer may be held back, such as 25s, which is the most.",
}

// wait reads a duration, or a bare number of seconds.
func (q *query) wait() time.Duration {
	text := q.Get("wait")
	if text == "" {
		return 0
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > longestWait {
		q.refuse("wait", "a time from 0s to "+longestWait.String())
	}
	return wait
}

// openStream counts a stream or a wait against its token and the service, until closeStream.
func (g *Gateway) openStream(r *request) error {
	if r.token != "" {
		if err := g.allowances.openStream(r.token); err != nil {
			return err
		}
	}
	if g.streams.Add(1) > int64(g.options.MaxStreams) {
		g.closeStream(r)
		return domain.ErrOverloaded.Errorf("the limit of %d open streams is reached", g.options.MaxStreams)
	}
	return nil
}

func (g *Gateway) closeStream(r *request) {
	g.streams.Add(-1)
	if r.token != "" {
		g.allowances.closeStream(r.token)
	}
}

// holdBack runs await until it returns, the wait is over or a shutdown begins. Only
// await's own failure is an error. The request then has its whole deadline again.
func (g *Gateway) holdBack(r *request, wait time.Duration, await func(context.Context) error) error {
	if err := g.openStream(r); err != nil {
		return err
	}
	defer g.closeStream(r)
	control := http.NewResponseController(r.w)
	_ = control.SetReadDeadline(time.Time{}) // a writer without deadlines has none to move
	_ = control.SetWriteDeadline(time.Now().Add(wait + writeTimeout))

	waiting, stop := context.WithTimeout(r.connected, wait)
	defer stop()
	defer context.AfterFunc(g.serving, stop)()
	err := await(waiting)
	r.renewDeadline(g.deadline)
	if waiting.Err() != nil {
		return r.connected.Err()
	}
	return err
}

// ticketAfter returns the ticket in the path once it has left a state, or as it is at the end of the wait.
func (g *Gateway) ticketAfter(r *request, state domain.TicketState, wait time.Duration) (domain.Ticket, error) {
	if wait > 0 {
		changed, err := g.awaitChange(r, state, wait)
		if err != nil {
			return domain.Ticket{}, err
		}
		if changed != nil {
			return *changed, nil
		}
	}
	return g.engine.Ticket(r.Context(), r.PathValue("id"))
}

// awaitChange returns a ticket once it is in another state, or nil at the end of
// the wait. With no state it waits for a change from the present one.
func (g *Gateway) awaitChange(r *request, state domain.TicketState, wait time.Duration) (*domain.Ticket, error) {
	var changed *domain.Ticket
	err := g.holdBack(r, wait, func(waiting context.Context) error {
		watch, err := g.engine.WatchTicket(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		defer watch.Close()
		for {
			e, err := watch.Next(waiting)
			if errors.Is(err, io.EOF) { // it stays as it is, but an early answer would have its client spin
				<-waiting.Done()
			}
			if err != nil {
				return err
			}
			if state == "" {
				state = e.Ticket.State
			}
			if e.Ticket.State != state || r.checkPresent(e.Ticket) != nil {
				changed = e.Ticket
				return nil
			}
		}
	})
	return changed, err
}
