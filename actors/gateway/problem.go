package gateway

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
)

// Codes that only HTTP has.
const (
	errUnauthorized domain.Code = "unauthorized"
	errForbidden    domain.Code = "forbidden"
	errWrongMethod  domain.Code = "method_not_allowed"
	errRateLimited  domain.Code = "rate_limited"
)

var statuses = map[domain.Code]int{
	errUnauthorized:          http.StatusUnauthorized,
	errForbidden:             http.StatusForbidden,
	domain.ErrNotFound:       http.StatusNotFound,
	errWrongMethod:           http.StatusMethodNotAllowed,
	domain.ErrTicketConflict: http.StatusConflict,
	domain.ErrMatchConflict:  http.StatusConflict,
	domain.ErrPlayerBusy:     http.StatusConflict,
	domain.ErrAlreadyMatched: http.StatusConflict,
	domain.ErrStaleMatch:     http.StatusConflict,
	domain.ErrResultConflict: http.StatusConflict,
	domain.ErrWrongState:     http.StatusConflict,
	domain.ErrCursorExpired:  http.StatusGone,
	domain.ErrFellBehind:     http.StatusGone,
	domain.ErrStaleRules:     http.StatusPreconditionFailed,
	domain.ErrTooLarge:       http.StatusRequestEntityTooLarge,
	domain.ErrInvalid:        http.StatusUnprocessableEntity,
	domain.ErrPenalised:      http.StatusTooManyRequests,
	errRateLimited:           http.StatusTooManyRequests,
	domain.ErrQueueClosed:    http.StatusServiceUnavailable,
	domain.ErrOverloaded:     http.StatusServiceUnavailable,
	domain.ErrUnavailable:    http.StatusServiceUnavailable,
}

// A problem is an error as RFC 9457 writes it.
type problem struct {
	Type   string      `json:"type"`
	Title  string      `json:"title"`
	Status int         `json:"status"`
	Detail string      `json:"detail"`
	Code   domain.Code `json:"code" doc:"Stable. Treat one that you don't know by its status."`
	Field  string      `json:"field,omitempty" doc:"The field at fault."`
	Player string      `json:"player,omitempty" doc:"Who is busy or penalised."`
	Ticket string      `json:"ticket,omitempty" doc:"The ticket that they are busy with."`
	Match  string      `json:"match,omitempty" doc:"The match that they are still in."`
	Until  time.Time   `json:"until,omitzero" doc:"When their cooldown ends."`
}

func problemOf(err error) problem {
	e := call.Refusal(err)
	status, known := statuses[e.Code]
	if !known {
		status = http.StatusInternalServerError
	}
	return problem{
		"about:blank", http.StatusText(status), status, e.Error(),
		e.Code, e.Field, e.Player, e.Ticket, e.Match, e.Until,
	}
}

func (g *Gateway) refuse(w http.ResponseWriter, err error) {
	p := problemOf(err)
	g.meter.Refused(p.Code)
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(time.Until(p.Until).Seconds())))))
	}
	text, _ := json.Marshal(p) // it has only text, a number and a time
	w.Header().Set("Content-Length", strconv.Itoa(len(text)+1))
	w.Header()["Content-Type"] = problemJSON
	w.Header()["Cache-Control"] = noStore
	w.WriteHeader(p.Status)
	_, _ = w.Write(append(text, '\n')) // fails only if the client has gone
}

// maxDiscard is the most of a refused body that is read and thrown away.
const maxDiscard = 16 << 20

// refuseRequest answers at once, and then reads on. Closing a connection with a body
// unread would reset it, and a client that is still sending would never see the answer.
func (g *Gateway) refuseRequest(r *request, err error) {
	w := r.w
	if r.ContentLength == 0 {
		g.refuse(w, err)
		return
	}
	control := http.NewResponseController(w)
	duplex := control.EnableFullDuplex() == nil
	if r.ContentLength < 0 || r.ContentLength > maxDiscard {
		w.Header().Set("Connection", "close") // some of it may stay unread
	}
	g.refuse(w, err)
	if duplex && control.Flush() == nil && r.Header.Get("Expect") == "" {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscard) // until its end, or the read timeout
	}
}

// noRoute tells a wrong method from a wrong path.
func (g *Gateway) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if g.patternOf(r, method) != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		g.refuse(w, domain.ErrNotFound.Errorf("there is no such route; /openapi.json lists them"))
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	g.refuse(w, errWrongMethod.Errorf("this route takes %s", strings.Join(allowed, ", ")))
}
