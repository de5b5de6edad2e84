// Package trace reads files of JSON records, as people really save
// them: JSON Lines or one JSON array, in UTF-8 or UTF-16, with any line endings.
package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/muster/muster/domain"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var byteOrderMark = []byte("\ufeff")

// matters marks the bytes that bear on where a record ends.
var matters = [256]bool{'\n': true, '\r': true, '"': true, '\\': true, '{': true, '}': true}

// A Record is one JSON value of a file.
type Record struct {
	Text []byte
	line int // where it starts
	// number is its line, or in an array its position.
	number int
}

// A scanner cuts a file into records. It only finds where each ends, and leaves
// their syntax to the decoder, so a record may be spread over lines.
type scanner struct {
	in       *bufio.Reader
	maxBytes int // in a record
	buffer   []byte
	at       int // in buffer
	line     int
	count    int
	inArray  bool
	closed   bool // the array has ended
	afterCR  bool
	err      error // from reading
}

func newScanner(r io.Reader, maxBytes int) *scanner {
	in := bufio.NewReader(r)
	if start, _ := in.Peek(2); bytes.Equal(start, []byte{0xff, 0xfe}) || bytes.Equal(start, []byte{0xfe, 0xff}) {
		in = bufio.NewReader(transform.NewReader(in, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()))
	}
	return &scanner{in: in, maxBytes: maxBytes, line: 1}
}

// fill reads more after what is left from start on.
func (s *scanner) fill(start int) bool {
	const readSize = 256 << 10
	if s.err != nil {
		return false
	}
	kept := len(s.buffer) - start
	next := slices.Grow(append(s.buffer[:0], s.buffer[start:]...), kept+readSize)
	n, err := io.ReadFull(s.in, next[kept:cap(next)])
	s.err = err
	if errors.Is(err, io.ErrUnexpectedEOF) {
		s.err = io.EOF
	}
	s.buffer = next[:kept+n]
	s.at -= start
	return true
}

func (s *scanner) countLine(c byte) {
	if c == '\r' || c == '\n' && !s.afterCR {
		s.line++
	}
	s.afterCR = c == '\r'
}

// AtLine names the line of an error, if there is one.
func AtLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// next returns the next record, which holds until the next call, or io.EOF.
func (s *scanner) next() (Record, error) {
	for {
		if len(s.buffer)-s.at < len(byteOrderMark) && s.fill(s.at) {
			continue
		}
		if s.at == len(s.buffer) {
			if s.inArray && !s.closed && errors.Is(s.err, io.EOF) {
				return Record{}, AtLine(s.line, domain.ErrInvalid.Errorf("the array has no closing ]; the file may be cut short"))
			}
			return Record{}, s.err
		}
		c := s.buffer[s.at]
		s.countLine(c)
		switch {
		case c == '{' && !s.closed:
			return s.object()
		case c == '[' && !s.inArray && s.count == 0:
			s.inArray = true
		case c == ']' && s.inArray && !s.closed:
			s.closed = true
		case bytes.HasPrefix(s.buffer[s.at:], byteOrderMark): // also where files were joined
			s.at += len(byteOrderMark) - 1
		case !bytes.ContainsRune([]byte(" \t\r\n,\x1a"), rune(c)):
			rest, _, _ := bytes.Cut(s.buffer[s.at:], []byte("\n"))
			const problem = "%.30q is not a JSON object; the file must have one a line, or one array of them"
			return Record{}, AtLine(s.line, domain.ErrInvalid.Errorf(problem, rest))
		}
		s.at++
	}
}

// object returns the text up to the brace that closes the one at hand.
func (s *scanner) object() (Record, error) {
	s.count++
	r := Record{line: s.line, number: s.line}
	if s.inArray {
		r.number = s.count
	}
	start := s.at
	depth := 0
	var quoted, escaped bool
	for {
		for text := s.buffer[:min(len(s.buffer), start+s.maxBytes)]; s.at < len(text); s.at++ {
			if !escaped {
				s.at = skipPlain(text, s.at)
			}
			switch c := text[s.at]; {
			case c == '\n' || c == '\r':
				s.afterCR = s.buffer[s.at-1] == '\r'
				s.countLine(c)
				if quoted || s.startsRecord(start) {
					return r, AtLine(r.line, domain.ErrInvalid.Errorf("not JSON: it ends before its closing quote or brace"))
				}
			case escaped:
				escaped = false
			case c == '"':
				quoted = !quoted
			case quoted:
				escaped = c == '\\'
			case c == '{':
				depth++
			case c == '}':
				depth--
				if depth == 0 {
					s.at++
					s.afterCR = false
					r.Text = s.buffer[start:s.at]
					return r, nil
				}
			}
		}
		if s.at-start >= s.maxBytes {
			err := domain.ErrTooLarge.Errorf("it is over the limit of %d KiB, or lacks a closing brace", s.maxBytes>>10)
			return r, AtLine(r.line, err)
		}
		if !s.fill(start) {
			break
		}
		start = 0
	}
	if errors.Is(s.err, io.EOF) {
		return r, AtLine(r.line, domain.ErrInvalid.Errorf("not JSON: it ends before its closing brace"))
	}
	return r, s.err
}

// skipPlain returns the next position that matters, or the last one.
func skipPlain(text []byte, at int) int {
	for at < len(text)-1 && !matters[text[at]] {
		at++
	}
	return at
}

// startsRecord reports whether the line after the break at hand opens an object where none can follow.
func (s *scanner) startsRecord(start int) bool {
	before := bytes.TrimSpace(s.buffer[start:s.at])
	return s.at+1 < len(s.buffer) && s.buffer[s.at+1] == '{' && !bytes.ContainsAny(before[len(before)-1:], "[,:")
}
