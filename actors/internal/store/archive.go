package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

// KeptVersions is how many versions of the rules a store keeps.
const KeptVersions = 100

// An Archive keeps what outlasts tickets and matches: the hourly sums, and the versions of the rules.
type Archive interface {
	// Sums gives the parts that a filter selects, as of one moment and in no order. A key may have several.
	Sums(ctx context.Context, f sums.Filter, each func(sums.Part)) error
	// RulesVersions lists the last [KeptVersions], newest first.
	RulesVersions(context.Context) ([]domain.RulesVersion, error)
	// RulesText returns that of one of those, or nil.
	RulesText(ctx context.Context, version int) ([]byte, error)
}

// archive is the memory store's.
type archive struct {
	sums     map[sums.Key]sums.Packed
	horizon  time.Time     // of the last compaction
	versions []keptVersion // newest first
}

type keptVersion struct {
	domain.RulesVersion
	text []byte
}

func (a *archive) write(b *Batch) {
	if a.sums == nil {
		a.sums = map[sums.Key]sums.Packed{}
	}
	for _, p := range b.Sums {
		a.sums[p.Key] = a.sums[p.Key].Plus(p.Sums)
	}
	if b.Rules != nil {
		latest := keptVersion{domain.RulesVersion{Version: b.Rules.Version, At: b.At}, b.Rules.Text}
		a.versions = append([]keptVersion{latest}, a.versions[:min(len(a.versions), KeptVersions-1)]...)
	}
}

// compact looks at every key only when the horizon has moved, which is once an hour.
func (a *archive) compact(horizon time.Time) {
	if !horizon.Equal(a.horizon) {
		a.horizon = horizon
		maps.DeleteFunc(a.sums, func(k sums.Key, _ sums.Packed) bool { return k.Hour.Before(horizon) })
	}
}

func (m *Memory) Sums(_ context.Context, f sums.Filter, each func(sums.Part)) error {
	m.mu.RLock()
	all := maps.Clone(m.archive.sums) // so that no commit waits for the rest
	m.mu.RUnlock()
	for key, packed := range all {
		if f.Selects(key) {
			each(sums.Part{Key: key, Sums: packed})
		}
	}
	return nil
}

func (m *Memory) RulesVersions(context.Context) (versions []domain.RulesVersion, _ error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, v := range m.archive.versions {
		versions = append(versions, v.RulesVersion)
	}
	return versions, nil
}

func (m *Memory) RulesText(_ context.Context, version int) ([]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	i := slices.IndexFunc(m.archive.versions, func(v keptVersion) bool { return v.Version == version })
	if i < 0 {
		return nil, nil
	}
	return m.archive.versions[i].text, nil
}
