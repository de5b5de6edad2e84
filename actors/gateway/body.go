package gateway

import (
	"bytes"
	"io"
	"sync"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// maxBulkBytes is the most that a rules file, a list of ratings or a placer's answer may hold.
const maxBulkBytes = 1 << 20

// A reader is the memory that reading a body takes.
type reader struct {
	body    bytes.Buffer
	decoder decode.Decoder
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// readBody parses a body of at most the route's limit. The parser may not keep the bytes.
func readBody[T any](r *request, parse func(*decode.Decoder, []byte) (T, error)) (none T, err error) {
	in := readers.Get().(*reader)
	limit := int64(domain.MaxRequestBytes)
	if r.route.bulk {
		limit = maxBulkBytes // and the pool is spared its memory
	} else {
		defer readers.Put(in)
	}
	in.body.Reset()
	if r.ContentLength <= limit {
		_, err = in.body.ReadFrom(io.LimitReader(r.Body, limit+1))
	}
	if max(r.ContentLength, int64(in.body.Len())) > limit {
		return none, domain.ErrTooLarge.Errorf("the body is over the limit of %d KiB", limit>>10)
	} else if err != nil {
		return none, domain.ErrInvalid.Errorf("the body was cut short or came too slowly")
	}
	if in.body.Len() == 0 && r.route.optionalBody {
		return none, nil
	}
	in.decoder.MaxBytes = int(limit)
	return parse(&in.decoder, in.body.Bytes())
}

func readJSON[T any](r *request) (T, error) { return readBody(r, decode.Body[T]) }
