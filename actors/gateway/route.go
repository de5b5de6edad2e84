package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
	"github.com/valyala/fastjson"
)

// Header values, shared to spare each answer their allocation.
var (
	plainJSON   = []string{"application/json"}
	problemJSON = []string{"application/problem+json"}
	noSniff     = []string{"nosniff"}
	noStore     = []string{"no-store"}
)

// A route is served and documented from this one description.
type route struct {
	id, pattern, summary string
	access               access
	params               []param
	body                 reflect.Type
	// creates is set if it may answer 201.
	creates bool
	// ends is set for a stream with a last event.
	ends     bool
	refusals []domain.Code
}

// A param is in the query, unless it is a header.
type param struct {
	name, kind, summary string
	required, header    bool
	// What it takes: a number from least to most, one of some words, or text of a pattern.
	least, most float64
	oneOf       []string
	pattern     string
}

// A request has passed its route's access check. Its context ends at the gateway's deadline.
type request struct {
	*http.Request
	caller
	engine *actors.Engine
	w      http.ResponseWriter
	// connected lasts for as long as the client stays.
	connected context.Context
	status    int
}

// serve adds a route whose handler writes its own answer, unless it returns an error.
func (g *Gateway) serve(rt route, handler func(*request) error) {
	g.handle(rt, handler, g.refuseRequest)
}

func (g *Gateway) handle(rt route, handler func(*request) error, refuse func(*request, error)) {
	g.tokenRoutes[rt.pattern] = rt.access == keyOrToken
	g.mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, raw *http.Request) {
		ctx, cancel := context.WithTimeout(raw.Context(), g.deadline)
		defer cancel()
		r := &request{Request: raw.WithContext(ctx), engine: g.engine, w: w, connected: raw.Context(), status: http.StatusOK}
		var err error
		if r.caller, err = g.authorise(r.Request, rt.access); err == nil {
			err = handler(r)
		}
		if err != nil {
			refuse(r, r.tell(err))
		}
	})
}

// serveJSON adds and documents a route that answers with an Out.
func serveJSON[Out any](g *Gateway, rt route, handler func(*request) (Out, error)) {
	g.document(rt, plainJSON[0], reflect.TypeFor[Out]())
	g.serve(rt, func(r *request) error {
		out, err := handler(r)
		if err == nil {
			send(r.w, r.status, plainJSON, &out)
		}
		return err
	})
}

func send[T any](w http.ResponseWriter, status int, contentType []string, body T) {
	w.Header()["Content-Type"], w.Header()["Cache-Control"] = contentType, noStore
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

// A reader is the memory that reading a body takes.
type reader struct {
	body    bytes.Buffer
	decoder decode.Decoder
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// readBody parses a body of at most the limit. The parser may not keep the bytes.
func readBody[T any](r *request, parse func(*decode.Decoder, []byte) (T, error)) (none T, err error) {
	in := readers.Get().(*reader)
	defer readers.Put(in)
	if in.body.Reset(); r.ContentLength <= domain.MaxRequestBytes {
		_, err = in.body.ReadFrom(io.LimitReader(r.Body, domain.MaxRequestBytes+1))
	}
	if max(r.ContentLength, int64(in.body.Len())) > domain.MaxRequestBytes {
		return none, domain.ErrTooLarge.Errorf("the body is over the limit of 64 KiB")
	} else if err != nil {
		return none, domain.ErrInvalid.Errorf("the body was cut short or came too slowly")
	}
	return parse(&in.decoder, in.body.Bytes())
}

// readJSON reads a small, flat body, as strictly as a ticket's.
func readJSON[T any](r *request) (T, error) {
	return readBody(r, func(_ *decode.Decoder, text []byte) (value T, err error) {
		text = bytes.TrimPrefix(text, []byte("\ufeff"))
		err = json.Unmarshal(text, &value)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return value, domain.ErrInvalid.Errorf("cannot be a JSON %.40s", wrong.Value).In(wrong.Field)
		} else if err != nil {
			return value, domain.ErrInvalid.Errorf("not JSON: %v", err)
		}
		return value, checkKeys(text, reflect.TypeFor[T]())
	})
}

// checkKeys refuses what package json lets through: keys that are unknown, repeated or in another letter case.
func checkKeys(text []byte, body reflect.Type) (err error) {
	var fields, seen []string
	for field := range body.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields = append(fields, name)
	}
	root, _ := fastjson.ParseBytes(text) // nil if it nests too deep
	object := root.GetObject()
	if object == nil {
		return domain.ErrInvalid.Errorf("needs an object with the fields %s", strings.Join(fields, ", "))
	}
	object.Visit(func(key []byte, _ *fastjson.Value) {
		switch name := fmt.Sprintf("%.*s", domain.MaxNameBytes, key); {
		case err != nil:
		case !slices.Contains(fields, name):
			err = domain.ErrInvalid.Errorf("is not one of the fields %s", strings.Join(fields, ", ")).In(name)
		case slices.Contains(seen, name):
			err = domain.ErrInvalid.Errorf("is given twice").In(name)
		default:
			seen = append(seen, name)
		}
	})
	return err
}

// number reads a query parameter, which must be there.
func (r *request) number(name string) (float64, error) {
	text := r.URL.Query().Get(name)
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) {
		return 0, domain.ErrInvalid.Errorf("needs a number in the query, not %.40q", text).In(name)
	}
	return n, nil
}

// count reads a query parameter, which is 0 if it is left out.
func (r *request) count(name string) (int, error) {
	text := r.URL.Query().Get(name)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 1) {
		return 0, domain.ErrInvalid.Errorf("needs a whole number from 1 up, not %.40q", text).In(name)
	}
	return n, nil
}
