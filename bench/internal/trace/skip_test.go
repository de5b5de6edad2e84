package trace

import (
	"errors"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func line(fields, players string) string {
	return `{"id":"x","queued_at":1,` + fields + `"players":[` + players + "]}\n"
}

// party returns so many players with the same fields.
func party(size int, fields string) string {
	players := make([]string, size)
	for i := range players {
		players[i] = `{"id":"` + string(rune('a'+i)) + `",` + fields + "}"
	}
	return strings.Join(players, ",")
}

const (
	inKorea = `"region":"KR",`
	mid     = `"latency_ms":30,"primary_role":"mid"`
)

func TestATicketThatOtherRulesCouldTakeIsSkipped(t *testing.T) {
	for _, text := range []string{
		line(inKorea, party(16, mid)),
		line(inKorea+`"queue":"casual",`, party(1, mid)),
		line(inKorea, party(1, `"latency_ms":30`)),
		line(inKorea, party(1, `"latency_ms":30,"role_mmr":{"tank":900}`)),
		line("", party(1, `"pings":{"iad":20}`)),
		line(inKorea, party(2, mid+`,"requires":{"mic":["yes"]}`)),
		line(inKorea, party(1, mid)+`,{"id":"z","avoid":["a"],`+mid+"}"),
	} {
		got, err := tickets(text + clean)
		warned := len(got.Warnings) == 1 && strings.HasPrefix(got.Warnings[0], `line 1: skipped ticket "x": `)
		if err != nil || !warned || got.Skipped != 1 || len(got.Items) != 2 || got.Lines[0] != 2 {
			t.Errorf("%s%v, %q", text, err, got.Warnings)
		}
		_, err = tickets(text)
		if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), "refuse every ticket") {
			t.Errorf("alone, %s%v", text, err)
		}
	}
}

func TestATicketThatNoRulesCouldTakeSpoilsTheTrace(t *testing.T) {
	for text, want := range map[string]string{
		line(inKorea, ""):                                                 "players",
		line(inKorea, party(17, mid)):                                     "players: there are 17",
		line("", party(1, mid)):                                           "region",
		line(inKorea, party(1, mid)+","+party(1, mid)):                    "players[1].id",
		line(inKorea, party(3, mid+`,"mmr":5001`)):                        "players[0].mmr",
		line(inKorea, party(1, mid+`,"role_mmr":{"mid":-1}`)):             "players[0].role_mmr.mid",
		line(inKorea+`"queue":"casual",`, party(1, `"pings":{"iad":-1}`)): "players[0].pings.iad",
		line(inKorea, party(1, mid+`,"tags":{"a":1e16}`)):                 "players[0].tags.a",
	} {
		if _, err := tickets(clean + text); err == nil || !strings.HasPrefix(err.Error(), "line 3: "+want) {
			t.Errorf("%sgot %v, want %s", text, err, want)
		}
	}
}

func TestManySkippedTicketsAreCounted(t *testing.T) {
	got, err := tickets(strings.Repeat(line(inKorea, party(3, mid)), 3000) + clean)
	if err != nil || got.Skipped != 3000 || len(got.Warnings) != 11 || !strings.Contains(got.Warnings[10], "2990 more") {
		t.Errorf("%v, %d skipped, %q", err, got.Skipped, got.Warnings)
	}
}
