package store

import (
	"context"
	"time"
)

// Deliveries keep how far the journal has been sent to each receiver of events.
type Deliveries interface {
	// Delivery returns a receiver's, or nil if it is new.
	Delivery(ctx context.Context, receiver string) (*Delivery, error)
	// SaveDelivery stores the first revision of one or the next, and refuses any other with [ErrConflict].
	SaveDelivery(context.Context, Delivery) error
}

// A Delivery is one receiver's place in the journal, and the lease of the process that sends to it.
type Delivery struct {
	Receiver string
	Revision int64 // from 1
	// Holder is empty once its process has stopped.
	Holder string

	// Cursor is that of the last event that needs no sending. If Through is
	// past it, the events between are a batch which may have been sent.
	Cursor, Through uint64
	// WaitingSince is the time of the oldest event that is yet to arrive, or zero.
	WaitingSince time.Time
	// Failures counts the tries in a row that failed.
	Failures int
}

func (m *Memory) Delivery(_ context.Context, receiver string) (*Delivery, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if d, ok := m.deliveries[receiver]; ok {
		return &d, nil
	}
	return nil, nil
}

func (m *Memory) SaveDelivery(_ context.Context, d Delivery) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.deliveries[d.Receiver].Revision != d.Revision-1 {
		return ErrConflict
	}
	m.deliveries[d.Receiver] = d
	return nil
}
