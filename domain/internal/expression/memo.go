package expression

const fewestSlots, mostSlots = 64, 1 << 13

// A memo remembers verdicts, one for each slot that a hash falls in. It grows while it misses.
type memo[Key any] struct {
	slots  []slot[Key]
	misses int
}

type slot[Key any] struct {
	key Key
	Verdict
}

// at returns the slot of a hash, which may hold another key or none.
func (m *memo[Key]) at(hash uint32) *slot[Key] {
	if m.misses >= len(m.slots) && len(m.slots) < mostSlots {
		m.slots = make([]slot[Key], max(fewestSlots, 2*len(m.slots)))
		m.misses = 0
	}
	return &m.slots[mix(hash)&uint32(len(m.slots)-1)]
}

func mix(hash uint32) uint32 {
	hash *= 0x9e3779b1
	return hash ^ hash>>15
}
