// Package pace decides which anchors get a turn on a tick, in what order, and how many steps each may take.
// Effort is counted in steps and never in time, so that replays repeat. It knows nothing of the rules.
package pace

// Steps counts a search's work against what it was granted. A step is about one look at one player.
type Steps struct{ spent, limit, overhead int }

// Grant allows so many more steps, in place of any that were left.
func (s *Steps) Grant(steps int) { s.limit = s.spent + steps }

// Spend counts work that was done.
func (s *Steps) Spend(steps int) { s.spent += steps }

// Spent counts all work so far.
func (s *Steps) Spent() int { return s.spent }

// AddOverhead counts time that slow steps took beyond their number. It shortens no search.
func (s *Steps) AddOverhead(steps int) { s.overhead += steps }

// Worked is Spent with the overhead. It is what a turn that fails has wasted.
func (s *Steps) Worked() int { return s.spent + s.overhead }

// Left counts the steps that may still be taken.
func (s *Steps) Left() int { return s.limit - s.spent }

// Out reports whether there are none.
func (s *Steps) Out() bool { return s.spent >= s.limit }
