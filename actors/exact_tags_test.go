package actors_test

import (
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func coded(player, code string) domain.TicketRequest {
	r := unnamed(player)
	r.Tags = map[string]domain.Tag{"Code": {Values: []string{code}}}
	return r
}

func TestAnExactTagKeepsItsLetterCaseForAsLongAsTheRulesSaySo(t *testing.T) {
	const same = "team_size: 1, constraints: [{same: code}]"
	w := newWorld(t, actors.Options{Rules: rules(same + ", exact_tags: [CODE]")})
	w.wantNew(coded("ari", "aB3x"))
	w.wantNew(coded("bo", "Ab3X"))
	w.noMatch(time.Minute)
	w.wantNew(coded("cy", " aB3x "))
	w.want(w.oneMatch(time.Minute).ID, w.player("ari").MatchID)
	w.wantNew(coded("di", "ab3x"))
	w.noMatch(time.Minute)
	must(0, w.SetRules(t.Context(), rules(same)))
	w.oneMatch(time.Minute)
}

func TestCountsRequirementsAndChoicesHeedAnExactTagsLetterCase(t *testing.T) {
	start := func(constraint string) *world {
		return newWorld(t, actors.Options{Rules: rules("team_size: 1, exact_tags: [code], constraints: [" + constraint + "]")})
	}
	w := start("{count: code, is: Ab, max: 1}")
	w.wantNew(coded("ari", "Ab"))
	w.wantNew(coded("bo", "Ab"))
	w.noMatch(time.Minute)
	w.wantNew(coded("cy", "ab"))
	w.oneMatch(time.Minute)

	w = start("")
	picky := coded("ari", "Ab")
	picky.Requires = map[string][]string{"code": {"Ab"}}
	w.wantNew(picky)
	w.wantNew(coded("bo", "ab"))
	w.noMatch(time.Minute)
	w.wantNew(coded("cy", "Ab"))
	w.want(w.oneMatch(time.Second).ID, w.player("ari").MatchID)

	w = start("{overlap: code}")
	both := unnamed("ari")
	both.Tags = map[string]domain.Tag{"code": {Values: []string{"ab", "Ab"}, List: true}}
	w.wantNew(both)
	w.wantNew(coded("bo", "Ab"))
	w.want(w.oneMatch(time.Minute).Chosen["code"], "Ab")
}
