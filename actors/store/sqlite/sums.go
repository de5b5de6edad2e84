package sqlite

import (
	"encoding/json"

	"github.com/muster/muster/actors/store/internal/rows"
)

func (b *batch) tally(t *rows.Tally) {
	b.conflictUnless(b.run("INSERT OR IGNORE INTO tallies (id, body) VALUES (?, ?)", t.ID, t.Body))
}

// dropFolded refuses tallies that are gone, since another fold has counted those.
func (b *batch) dropFolded(ids []int64) {
	if len(ids) == 0 || b.err != nil {
		return
	}
	list, _ := json.Marshal(ids) // only numbers
	var dropped int64
	dropped, b.err = b.exec("DELETE FROM tallies WHERE id IN (SELECT value FROM json_each(?))", string(list))
	b.conflictUnless(dropped == int64(len(ids)))
}

func (b *batch) hour(h *rows.Hour) {
	const upsert = `INSERT INTO hours (start, queue, region, rules_version, revision, body) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT DO UPDATE SET revision = ?5, body = ?6 WHERE revision = ?5 - 1`
	b.conflictUnless(b.run(upsert, h.Start, h.Queue, h.Region, h.RulesVersion, h.Revision, h.Body))
}
