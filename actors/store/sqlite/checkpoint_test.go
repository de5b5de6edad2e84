package sqlite

import "testing"

func TestTheLogStartsAgainThoughNoCommitMakesACheckpoint(t *testing.T) {
	dir := t.TempDir()
	db := must(open(dir))
	must(db.number("PRAGMA wal_autocheckpoint = 0"))
	must(db.Exec(t.Context(), "CREATE TABLE filler (body BLOB)"))
	commits := int64(0)
	for logged, before := 0, 0; logged >= before; commits++ {
		if logged > 10*checkpointPages {
			t.Fatalf("the log has grown to %d pages", logged)
		}
		must(db.Exec(t.Context(), "INSERT INTO filler VALUES (randomblob(500000))"))
		before = logged
		must(0, db.readers.QueryRow("PRAGMA wal_checkpoint(NOOP)").Scan(new(int), &logged, new(int)))
	}
	must(0, db.Close())

	db = must(open(dir))
	defer db.Close()
	const query = "SELECT count(*) FROM filler, pragma_integrity_check WHERE integrity_check = 'ok'"
	if kept := must(db.number(query)); kept != commits {
		t.Errorf("%d of %d commits are in a sound database", kept, commits)
	}
}
