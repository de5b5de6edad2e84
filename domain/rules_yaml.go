package domain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/domain/strictyaml"
	"go.yaml.in/yaml/v3"
)

// ParseRules reads and checks a rules file. It needs a queue; any other key left out keeps its default.
// An error names the line and the key, and matches [ErrInvalid] or [ErrTooLarge].
func ParseRules(text []byte) (Rules, error) {
	rules, _, err := ReadRules(text)
	return rules, err
}

// ReadRules is [ParseRules] with warnings, each with its line, of what may not mean what its writer thinks.
func ReadRules(text []byte) (rules Rules, warnings []string, err error) {
	if len(text) > MaxRulesBytes {
		return Rules{}, nil, ErrTooLarge.Errorf("the rules are over the limit of 1 MiB")
	}
	lines, warnings, err := strictyaml.Read(text, &rules, DefaultQueue(), wholePlane)
	if err != nil {
		return Rules{}, nil, ErrInvalid.Errorf("%v", err)
	}
	if rules.Queues == nil { // as an editor or a deploy leaves a file for a moment
		return Rules{}, nil, ErrInvalid.Errorf("is missing or empty; a rules file needs at least one queue").In("queues")
	}
	if wrong, ok := errors.AsType[*Error](rules.settle(lines)); ok {
		return Rules{}, nil, fmt.Errorf("line %d: %w", lines.Of(wrong.Field), wrong)
	}
	for _, name := range rules.Names() {
		for _, idle := range rules.Queues[name].idleKeys() {
			warnings = append(warnings, fmt.Sprintf("line %d: %v", lines.Of(idle.In("queues."+name).Field), idle))
		}
	}
	return rules, warnings, nil
}

// settle completes and checks rules that were read from a file.
func (r Rules) settle(lines strictyaml.Lines) error {
	givenIn := func(queue, key string) bool { return lines["queues."+queue+"."+key] > 0 }
	for _, name := range r.Names()[:min(len(r.Queues), maxQueues)] {
		q := r.Queues[name]
		given := func(key string) bool { return givenIn(name, key) }
		if err := q.settleShape(given); err != nil {
			return err.In("queues." + name)
		}
		q.settleModel(given)
		q.Open = new(!q.Closed()) // its own, and not the one of the defaults
		q.RatingPool = cmp.Or(strings.TrimSpace(q.RatingPool), name)
		trimAll(q.Regions)
		trimAll(q.Sites)
		q.settleConstraints()
	}
	if len(r.Queues) <= maxQueues {
		r.shareLadders(givenIn)
	}
	return r.Check()
}

// settleShape fills in the defaults that follow from other keys, and evens out the spelling of roles.
func (q *Queue) settleShape(given func(key string) bool) *Error {
	if given("team_size") && !given("roles") {
		q.Roles = nil
	}
	lacksSeats := func(s Side) bool { return s.seats() == 0 }
	if len(q.Sides) > 0 && !slices.ContainsFunc(q.Sides, lacksSeats) {
		if key := sizeKey(q.Roles); given(key) {
			return ErrInvalid.Errorf("is not used, since every side has its own roles or team_size; leave it out").In(key)
		}
		q.Roles = nil
	}
	if len(q.Sides) > 0 && !given("teams") {
		q.Teams = min(q.sideTeams(), MaxSeats)
	}
	if !given("max_party") {
		q.MaxParty = max(1, min(q.MaxParty, q.Seats()))
	}
	first := map[string]string{}
	respell := func(roles []string) {
		for i, role := range roles {
			roles[i] = cmp.Or(first[Fold(role)], strings.TrimSpace(role))
			first[Fold(role)] = roles[i]
		}
	}
	respell(q.Roles)
	for i := range q.Sides {
		q.Sides[i].Name = strings.TrimSpace(q.Sides[i].Name)
		respell(q.Sides[i].Roles)
	}
	return nil
}

// settleConstraints spells each scope as its side does, and names the constraints that would share a label.
func (q *Queue) settleConstraints() {
	if len(q.Constraints) > MaxConstraints {
		return
	}
	taken := map[string]bool{}
	for i := range q.Constraints {
		c := &q.Constraints[i]
		c.Name = strings.TrimSpace(c.Name)
		taken[Fold(c.Name)] = true
		if scope, ok := spelling(q.scopes(), cmp.Or(c.Within, WithinMatch)); ok {
			c.Within = scope
		}
	}
	for i := range q.Constraints {
		c := &q.Constraints[i]
		if c.Name != "" {
			continue
		}
		label := c.Label()
		for n := 2; taken[Fold(c.Label())]; n++ {
			c.Name = fmt.Sprintf("%.30s %d", label, n)
		}
		taken[Fold(c.Label())] = true
	}
}

func trimAll(names []string) {
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
}

// idleKeys lists the keys that were changed to no effect.
func (q *Queue) idleKeys() (idle []*Error) {
	note := func(key string, changed bool, where string) {
		if changed {
			idle = append(idle, ErrInvalid.Errorf("has no effect %s", where).In(key))
		}
	}
	defaults := DefaultQueue()
	note("demotion_margin", q.DemotionMargin > 0 && len(q.Tiers) == 0, "without tiers")
	note("tiers", len(q.Tiers) > 0 && q.Rating == RatingNone, "under rating: none")
	if len(q.Sites) == 0 {
		note("extra_ping", q.ExtraPing != defaults.ExtraPing, "without sites")
		note("max_ping", q.MaxPing != defaults.MaxPing, "without sites")
	} else {
		note("latency_window", q.LatencyWindow != defaults.LatencyWindow, "with sites; use extra_ping and max_ping")
	}
	if q.Teams == 1 {
		note("max_team_gap", q.MaxTeamGap != nil, "with one team")
		note("max_lane_gap", q.MaxLaneGap != nil, "with one team")
		note("max_party_difference", q.MaxPartyDifference != nil, "with one team")
		barsOpponents := q.Rematch.Last > 0 && q.Rematch.MaxShared == nil
		note("rematch", barsOpponents, "with one team, which has no opponents; give max_shared")
	}
	return idle
}

// WriteYAML writes the rules as a file that [ParseRules] reads back, with every key.
func (r Rules) WriteYAML(w io.Writer) error {
	text := bytes.NewBufferString("queues:\n")
	// One queue at a time, since the encoder holds on to every value that it has written.
	for _, name := range r.Names() {
		var queue bytes.Buffer
		encoder := yaml.NewEncoder(&queue)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(map[string]*Queue{name: r.Queues[name]}), encoder.Close()); err != nil {
			return err
		}
		for line := range bytes.Lines(queue.Bytes()) {
			text.WriteString("  ")
			text.Write(line)
		}
	}
	_, err := text.WriteTo(w)
	return err
}
