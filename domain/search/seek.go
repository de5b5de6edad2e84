package search

// seek goes on past the nearest tickets for a few more with any of the wanted
// traits, and reports whether it found one.
func (g *gatherer) seek(wants Traits) bool {
	if wants&^g.absent == 0 {
		return false
	}
	before := len(g.found)
	for way, step := range ways {
		full, budget := len(g.found)+g.total, maxWalk
		for i := g.rest[way]; len(g.found) < min(full, 4*farthest) && budget > 0; i += step {
			if uint(i) >= uint(len(g.slots)) || !g.coversMMR(g.slots[i].mmr) {
				g.cut = g.cut || g.coversMMR(g.edges[way])
				break
			}
			if g.blocks[i/blockSize]&wants == 0 {
				i = i/blockSize*blockSize + way*(blockSize-1)
			} else if s := &g.slots[i]; s.traits&wants != 0 && s.gathered != g.number {
				if budget--; g.reaches(i) {
					s.gathered, g.found = g.number, append(g.found, int32(i))
				}
			}
		}
		g.weary = g.weary || budget == 0 || len(g.found) >= 4*farthest
	}
	return len(g.found) > before
}

// complete seeks whatever the gathered tickets lack. It returns the traits of
// which too few could be found for a full match, or 0.
func (g *gatherer) complete() Traits {
	for sought := Traits(0); ; {
		c := g.census()
		lack := c.lack(g.game, g.anchor.Size())
		if !g.partial || lack != 0 && !g.seek(lack) {
			return lack
		}
		if lack != 0 {
			continue
		}
		// A match is possible, but a scarce role would take an autofill. That is not worth a wider stripe.
		cut := g.cut
		for role, seats := range g.roleSeats {
			if wanted := Traits(1) << role; sought&wanted == 0 && c.pickers(role) < seats {
				sought |= wanted
				g.seek(wanted)
			}
		}
		g.cut = cut
		return 0
	}
}

func (g *gatherer) census() *census {
	c := &g.counted
	c.roles, c.sizes = len(g.roleSeats), sizes{}
	clear(c.picks[:1<<c.roles])
	c.addPlayers(g.anchor)
	for _, i := range g.found {
		if s := &g.slots[i]; s.solo() {
			c.sizes[1]++
			c.picks[s.primary|s.secondary]++
		} else {
			c.sizes[s.entry.Size()]++
			c.addPlayers(s.entry)
		}
	}
	return c
}

// inReach counts the players gathered, and the anchor's.
func (g *gatherer) inReach() int { return g.census().sizes.players() + g.anchor.Size() }
