-- This changes tables only. What must change in the records of an older store is in rows.FromFormat2.

-- restored_at is when the store was last opened as a copy of another, or 0.
ALTER TABLE store ADD COLUMN restored_at INTEGER NOT NULL DEFAULT 0;

-- A list of matches walks this, and reads the rows of its own page alone.
DROP INDEX matches_by_time;
CREATE INDEX matches_listed ON matches (id, matched_at, queue, region);
CREATE INDEX matches_aborted ON matches (id, matched_at, queue, region, state) WHERE state = 'aborted';

-- A list of the newest matches walks one of these, since the id of a given match says nothing of its time.
DROP INDEX matches_by_region;
CREATE INDEX matches_by_region ON matches (queue, region, matched_at, id);
CREATE INDEX matches_by_time ON matches (matched_at, id, queue, region);

-- queues is empty but for a ticket that lists them, while it searches.
ALTER TABLE tickets ADD COLUMN queues TEXT NOT NULL DEFAULT '';
CREATE INDEX tickets_listed ON tickets (queues, region) WHERE queues <> '';

-- The players of each ticket that ended with no match.
CREATE TABLE unmatched (player TEXT, ticket TEXT, ended_at INTEGER NOT NULL, PRIMARY KEY (player, ticket)) WITHOUT ROWID;

-- rows/board.go explains shelves. A rating's history says when it was played, and whether it was set with no games.
DROP INDEX ratings_board;
ALTER TABLE ratings ADD COLUMN shelf INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN played_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN origin INTEGER NOT NULL DEFAULT 1;
ALTER TABLE ratings ADD COLUMN was_set INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN tier TEXT NOT NULL DEFAULT '';
ALTER TABLE ratings ADD COLUMN traces BLOB;
UPDATE ratings SET (played_at, was_set, shelf) = (
	SELECT last, was_set, 4 * CASE
		WHEN games >= 1000 THEN 1000 WHEN games >= 500 THEN 500 WHEN games >= 300 THEN 300 WHEN games >= 200 THEN 200
		WHEN games >= 150 THEN 150 WHEN games >= 100 THEN 100 WHEN games >= 75 THEN 75
		WHEN games >= 50 THEN 50 WHEN games >= 30 THEN games / 10 * 10 WHEN games >= 10 THEN games / 5 * 5 ELSE games END
		+ CASE WHEN played > 0 THEN 2 ELSE 0 END + CASE WHEN games <= played THEN was_set ELSE 0 END
	FROM (
		SELECT count(nullif(match_id, '')) AS played, coalesce(max(CASE WHEN match_id <> '' THEN at END), 0) / 1000 AS last,
			CASE WHEN min(match_id) <> '' THEN 0 ELSE 1 END AS was_set
		FROM history h WHERE h.player = ratings.player AND h.pool = ratings.pool) AS past);
CREATE INDEX ratings_board ON ratings (pool, shelf, place, player, games, played_at);

CREATE TABLE pools (id TEXT NOT NULL PRIMARY KEY, head BLOB NOT NULL);

-- Only one process has a SQLite store, so this is always empty.
ALTER TABLE owners ADD COLUMN process TEXT NOT NULL DEFAULT '';

-- The erased players whom others may still remember, and the pass that is making them forget.
CREATE TABLE erasures (digest TEXT PRIMARY KEY, pass TEXT NOT NULL) WITHOUT ROWID;

-- named_at is the last time that a record may have named an erased player, or 0 once the file has been scrubbed of those.
-- An older store does not say when its last erasure was.
ALTER TABLE store ADD COLUMN named_at INTEGER NOT NULL DEFAULT 0;
UPDATE store SET named_at = unixepoch() * 1000000;

-- How far each receiver of events has got, and who sends to it: see store.Delivery.
CREATE TABLE deliveries (
	receiver TEXT NOT NULL PRIMARY KEY, revision INTEGER NOT NULL, holder TEXT NOT NULL, delivered INTEGER NOT NULL,
	through INTEGER NOT NULL, waiting_since INTEGER NOT NULL, failures INTEGER NOT NULL) WITHOUT ROWID;

-- The rows of players, ratings, history and seats that are committed and not yet filed: see rows.Note.
CREATE TABLE notes (number INTEGER PRIMARY KEY, body BLOB NOT NULL);

-- The last versions of the rules. at is 0 for the one that an older store had.
CREATE TABLE rules_versions (version INTEGER PRIMARY KEY, at INTEGER NOT NULL, text BLOB);
INSERT INTO rules_versions SELECT version, 0, text FROM rules WHERE version > 0;

-- rows/sums.go explains these two.
CREATE TABLE tallies (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE hours (
	start INTEGER, queue TEXT, region TEXT, rules_version INTEGER, revision INTEGER NOT NULL, body BLOB,
	PRIMARY KEY (start, queue, region, rules_version)) WITHOUT ROWID;

-- The players who have both a live ticket and a cooldown: see rows/barred.go.
CREATE INDEX players_barred ON players (id) WHERE idle_at < 0;
