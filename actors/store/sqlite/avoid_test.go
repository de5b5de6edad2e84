package sqlite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestAPrivateListOfFormat2StaysPrivateUnderOtherRules(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, databaseFile), must(os.ReadFile("testdata/format2.db")), 0o600))
	alter(dir, `UPDATE rules SET version = 1,
			text = CAST('queues: {duel: {roles: [mid], avoid: {tag: Blocked}}}' AS BLOB);
		UPDATE bodies SET body =
			CAST(json_set(CAST(body AS TEXT), '$.tags', json('{"blocked":["foe"],"hero":"ox"}')) AS BLOB)
		WHERE name LIKE '% accepting1'`)
	text := strings.Replace(fixtureRules, "roles:", "avoid: {tag: blocks}, roles:", 1)
	renamed := must(domain.ParseRules([]byte(text)))
	engine := must(actors.Start(t.Context(), actors.Options{Rules: renamed, Store: opened(t, dir)}))
	defer engine.Close()

	events := must(engine.Subscribe(t.Context(), 0))
	past := must(events.Next(t.Context()))
	for past.Ticket == nil || past.Ticket.ID != "accepting1" {
		past = must(events.Next(t.Context()))
	}
	for _, ticket := range []domain.Ticket{*past.Ticket, must(engine.Ticket(t.Context(), "accepting1"))} {
		if shown := engine.WithoutAvoids(ticket.TicketRequest).Tags; len(shown) != 1 || shown["hero"].Values == nil {
			t.Errorf("it shows the tags %v", shown)
		}
		avoided := renamed.Queues["duel"].ResolvedPlayer(&ticket.TicketRequest, 0).Avoid
		if !slices.Contains(avoided, "foe") {
			t.Errorf("its player avoids %v", avoided)
		}
	}
}
