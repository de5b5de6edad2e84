package actors

import (
	"context"

	"github.com/muster/muster/domain"
)

// placer returns the options' function, or nil. It keeps that from sharing memory with the store.
func (e *Engine) placer() func(context.Context, domain.Placement) (domain.Server, error) {
	o := e.options
	if o.Place == nil && o.Placer == nil {
		return nil
	}
	return func(ctx context.Context, p domain.Placement) (found domain.Server, err error) {
		p.Match = p.Match.Clone()
		p.ServerToken = e.ServerToken(p.Match)
		if o.Placer != nil {
			found, err = o.Placer(ctx, p)
		} else {
			found.Connection, err = o.Place(ctx, p.Match)
		}
		return found.Clone(), err
	}
}
