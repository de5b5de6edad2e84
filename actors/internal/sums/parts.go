package sums

import (
	"encoding/binary"
	"time"
)

// PackParts writes each part as its hour in Unix seconds, its version, its queue, its region and its sums. The
// numbers are varints, and so is the length before each of the rest. JSON would cost a lone commit over 3% more
// than it does without sums (BenchmarkSums).
func PackParts(parts []Part) (packed []byte) {
	for _, p := range parts {
		packed = binary.AppendVarint(packed, p.Hour.Unix())
		packed = binary.AppendVarint(packed, int64(p.RulesVersion))
		for _, field := range [][]byte{[]byte(p.Queue), []byte(p.Region), p.Sums} {
			packed = binary.AppendVarint(packed, int64(len(field)))
			packed = append(packed, field...)
		}
	}
	return packed
}

// ReadParts returns none unless it can read them all. They share the memory of their packed form.
func ReadParts(packed []byte) (parts []Part, valid bool) {
	r := reader{left: packed}
	for len(r.left) > 0 {
		var p Part
		p.Hour = time.Unix(r.number(), 0).UTC()
		p.RulesVersion = int(r.number())
		p.Queue = string(r.bytes())
		p.Region = string(r.bytes())
		p.Sums = r.bytes()
		if r.failed || !p.Sums.Valid() {
			return nil, false
		}
		parts = append(parts, p)
	}
	return parts, true
}

type reader struct {
	left   []byte
	failed bool
}

func (r *reader) number() int64 {
	value, n := binary.Varint(r.left)
	if n <= 0 {
		r.failed = true
		return 0
	}
	r.left = r.left[n:]
	return value
}

func (r *reader) bytes() []byte {
	n := r.number()
	if n < 0 || n > int64(len(r.left)) {
		r.failed = true
		return nil
	}
	field := r.left[:n:n]
	r.left = r.left[n:]
	return field
}
