package reach

// Each candidate that a walk finds makes up for missesPerFind tickets that the rules refused. Its first
// few make up for more, since they show that a match may be there even if nearly everyone is refused.
const missesPerFind, firstFinds, missesPerFirstFind = 3, 5, 128

// A missTally counts the looks of one walk that were in vain.
type missTally struct{ found, missed int }

// add notes a ticket that took so many looks to admit or refuse.
func (t *missTally) add(admitted bool, looks int) {
	if !admitted {
		t.missed += looks
		return
	}
	t.found++
	if t.found <= firstFinds {
		t.missed -= missesPerFirstFind
	} else {
		t.missed -= missesPerFind
	}
}
