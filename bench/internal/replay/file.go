package replay

import (
	"context"
	"errors"
	"io"

	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// PrintFile does the work of muster match. It replays a trace as it reads it, so that memory follows
// what waits, and holds its output back until the last line is known to be good. Should a line be
// out of time order, it starts again with the whole trace in memory.
func (p Printer) PrintFile(ctx context.Context, in io.Reader, to io.Writer) (Summary, error) {
	var copied spool
	defer copied.close()
	in, again := rereadable(in, &copied)
	summary, err := p.stream(ctx, trace.NewStream(in, p.Rules), to)
	if !errors.Is(err, errOutOfOrder) {
		return summary, err
	}
	file, err := trace.Tickets(again(), p.Rules)
	if err != nil {
		return Summary{}, err
	}
	p.warn(file.Warnings...)
	return p.Print(ctx, Pages(file), to)
}

// rereadable returns a reader, and a way to read all of it again. It copies what cannot seek.
func rereadable(in io.Reader, copied *spool) (first io.Reader, again func() io.Reader) {
	if file, ok := in.(interface {
		io.Seeker
		io.ReaderAt
	}); ok {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			return in, func() io.Reader { return io.NewSectionReader(file, start, 1<<62) }
		}
	}
	return io.TeeReader(in, copied), func() io.Reader { return io.MultiReader(copied.reader(), in) }
}

func (p Printer) stream(ctx context.Context, tickets *trace.Stream, to io.Writer) (Summary, error) {
	var held spool
	defer held.close()
	var skipped []string
	quiet := p
	released := false
	quiet.Warn = func(warning string) {
		if released {
			p.warn(warning)
		} else {
			skipped = append(skipped, warning)
		}
	}
	return quiet.Print(ctx, func() (trace.File[domain.Arrival], error) {
		page, err := tickets.Next()
		if errors.Is(err, io.EOF) && !released {
			released = true
			p.warn(append(tickets.Warnings(), skipped...)...)
			if err := held.release(to); err != nil {
				return page, err
			}
		}
		return page, err
	}, &held)
}
