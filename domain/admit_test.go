package domain_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func request() domain.TicketRequest {
	return domain.TicketRequest{Region: " kr ", Players: []domain.Player{{ID: "p1", LatencyMS: 30, PrimaryRole: " Jungle", SecondaryRole: "ADC"}}}
}

func TestNamesTakeTheRulesSpelling(t *testing.T) {
	rules, given := domain.DefaultRules(), request()
	got, err := rules.Normalise(given)
	if p := got.Players[0]; err != nil || got.Queue != "ranked" || got.Region != "KR" || p.PrimaryRole != "jgl" || p.SecondaryRole != "bot" {
		t.Errorf("got %+v, %v", got, err)
	}
	if given.Players[0].PrimaryRole != " Jungle" {
		t.Error("the caller's request was changed")
	}
	for written, want := range map[string]string{"ＫＲ": "KR", "sa\u0303o": "SÃO"} {
		if got, err := rules.Queues["ranked"].Region(written); err != nil || got != want {
			t.Errorf("region %q: got %q, %v", written, got, err)
		}
	}
	rules.Queues["ranked"].Regions = []string{"Kr"}
	if got, err := rules.Normalise(given); err != nil || got.Region != "Kr" {
		t.Errorf("got region %q, %v", got.Region, err)
	}
}

func TestABadRequestNamesItsField(t *testing.T) {
	rules := domain.DefaultRules()
	rules.Queues["ranked"].Bands.Ranges = map[string]domain.Range{"jp": {MinMMR: 1000, MaxMMR: 2000, MaxLatencyMS: 100}}
	for _, c := range []struct {
		want  string
		spoil func(*domain.TicketRequest, *domain.Player)
	}{
		{`players[0].primary_role: "mdi" is not one of top, jgl, mid, bot, sup`, func(_ *domain.TicketRequest, p *domain.Player) { p.PrimaryRole = "mdi" }},
		{"players[0].primary_role: is missing", func(_ *domain.TicketRequest, p *domain.Player) { p.PrimaryRole = "" }},
		{"players[0].mmr: 5001 is not from 0 to 5000", func(_ *domain.TicketRequest, p *domain.Player) { p.MMR = new(5001.0) }},
		{"players[0].mmr: 900 is not from 1000 to 2000", func(r *domain.TicketRequest, p *domain.Player) { r.Region, p.MMR = "JP", new(900.0) }},
		{"players[0].latency_ms: NaN", func(_ *domain.TicketRequest, p *domain.Player) { p.LatencyMS = math.NaN() }},
		{"players[0].id: is 129 bytes long", func(_ *domain.TicketRequest, p *domain.Player) { p.ID = strings.Repeat("x", 129) }},
		{"players[0].data: is not JSON", func(_ *domain.TicketRequest, p *domain.Player) { p.Data = []byte("{") }},
		{`players[1].id: "p1" is on this ticket twice`, func(r *domain.TicketRequest, p *domain.Player) { r.Players = append(r.Players, *p) }},
		{"players: there are 0; a ticket needs a player, and this queue's max_party is 2", func(r *domain.TicketRequest, _ *domain.Player) { r.Players = nil }},
		{"region: is missing", func(r *domain.TicketRequest, _ *domain.Player) { r.Region = " " }},
		{"id: \"a\\x00\" has a control character", func(r *domain.TicketRequest, _ *domain.Player) { r.ID = "a\x00" }},
		{`queue: "casual" is not one of ranked`, func(r *domain.TicketRequest, _ *domain.Player) { r.Queue = "casual" }},
	} {
		r := request()
		c.spoil(&r, &r.Players[0])
		if _, err := rules.Normalise(r); !errors.Is(err, domain.ErrInvalid) || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
