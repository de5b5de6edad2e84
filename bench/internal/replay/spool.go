package replay

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
)

// spoolMemory is how much a spool holds before it takes a file.
const spoolMemory = 32 << 20

// A spool holds bytes until it is known where they go. It must be closed.
type spool struct {
	mu     sync.Mutex
	memory net.Buffers
	size   int // of memory
	file   *os.File
	to     io.Writer // once released
}

func (s *spool) Write(p []byte) (_ int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.to != nil:
		return s.to.Write(p)
	case s.file == nil && s.size+len(p) <= spoolMemory:
		s.memory = append(s.memory, bytes.Clone(p))
		s.size += len(p)
		return len(p), nil
	case s.file == nil:
		s.file, err = os.CreateTemp("", "muster-replay-")
		if err != nil {
			//nolint:errorlint // it is no fault of the input's
			return 0, fmt.Errorf("a long replay needs a temporary file; set TMPDIR to a folder with room: %v", err)
		}
		_ = os.Remove(s.file.Name()) // where an open file can go, no crash leaves it behind
		if _, err := s.memory.WriteTo(s.file); err != nil {
			return 0, err
		}
	}
	return s.file.Write(p)
}

// reader returns what is held.
func (s *spool) reader() io.Reader {
	if s.file == nil {
		return &s.memory
	}
	return io.NewSectionReader(s.file, 0, 1<<62)
}

// release writes out what is held, and passes on whatever comes later.
func (s *spool) release(to io.Writer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := io.Copy(to, s.reader())
	s.to = to
	s.memory = nil
	return err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
