package search

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/explain"
	"github.com/muster/muster/domain/search/internal/pace"
)

// Explain says why each anchor of a batch has no match. It leaves the counts
// of tickets in and out of reach to [CountReach], which costs a pass over the queue.
func Explain(q *domain.Queue, b Batch) []domain.Explanation {
	p := newPipeline(q)
	p.load(b)
	explainer := explain.New(q, p.shape, p.rules, p.pool)
	all := make([]domain.Explanation, len(b.Anchors))
	for i, at := range b.Anchors {
		record := p.record(at)
		if b.Memo.Team.Anchor == b.Tickets[at] {
			record.Provisional = &domain.Candidate{Tickets: b.Memo.Provisional(), Lacks: b.Memo.Spread - q.Narrowing.Goal}
		}
		all[i] = explainer.Explain(&record)
		for _, effect := range all[i].Rules {
			p.budget.WasteMisses(effect.ShutOut)
		}
	}
	return all
}

// record takes an anchor's turn at the site that is nearest to a match, and notes what each step found.
func (p *pipeline) record(at int) explain.Record {
	anchor := p.pool.Tickets[at]
	allowance := p.budget.Asked(anchor)
	record := explain.Record{Anchor: at, Brief: p.budget.Spent()}
	if record.Brief {
		allowance = pace.Briefly(allowance)
	}
	q := p.query(at, allowance)
	var s survey
	best, least, most := q, math.Inf(1), 0
	for _, ping := range p.pool.OpenSites(anchor, q.At) {
		q.Site = ping.Site
		s = p.survey(q)
		p.budget.WasteMisses(q.Misses - s.Misses)
		if s.Deficit() < least || s.Deficit() == least && s.Players > most {
			best, least, most = q, s.Deficit(), s.Players
		}
		q.Looks = s.Looks
	}
	if most == 0 {
		return record
	}
	if s.Site != best.Site {
		s = p.survey(best)
	}
	record.Candidates, record.Bound = s.Candidates, s.Verdict
	record.GaveUp = s.GaveUp
	if !Local(p.queue) || math.IsInf(s.Deficit(), 1) {
		record.BlockedBy = s.Unsupplied
		return record
	}
	if record.Brief {
		return record
	}
	before := p.steps.Worked()
	made := p.propose(&s, allowance, false)
	p.budget.Waste(p.steps.Worked() - before)
	if made.legal {
		record.Best = new(p.price.Lineup(p.draft, &made.score))
	} else {
		record.BlockedBy = made.blockedBy
	}
	return record
}

// CountReach fills in where a queue's other tickets lie from an anchor.
func CountReach(q *domain.Queue, anchor *Entry, tickets []*Entry, now int64, e *domain.Explanation) {
	p := newPipeline(q)
	b := Batch{Now: now, Tickets: tickets}
	for _, site := range e.Sites {
		if site.Failing {
			b.Failing = append(b.Failing, site.Site)
		}
	}
	p.load(b)
	explain.New(q, p.shape, p.rules, p.pool).Count(anchor, 0, len(tickets), e)
}

// Ruled reports whether a queue has a rule that [Explain] could name, whatever its tickets ask for.
func Ruled(q *domain.Queue) bool {
	rules := newPipeline(q).rules
	for i := range rules.Len() {
		if terms := rules.Terms(i); !terms.Personal && terms.Reason == "" {
			return true
		}
	}
	return false
}
