-- This changes tables only. What must change in the records of an older store is in rows.FromFormat2.
-- format3_write.sql follows it, and makes the function and its types again.
DROP FUNCTION write_batch;
DROP TYPE fence_row, head_row, body_row, player_row, rating_row, move_row, erasure_row, lesson_row, rules_row, page_row;

-- home tells the store from a copy of it. restored_at is when it was last opened as such a copy, or 0.
ALTER TABLE store ADD COLUMN home text, ADD COLUMN restored_at bigint NOT NULL DEFAULT 0;

-- A list of matches walks this, and reads the rows of its own page alone.
DROP INDEX matches_by_time;
CREATE INDEX matches_listed ON matches (id) INCLUDE (matched_at, queue, region);
CREATE INDEX matches_aborted ON matches (id) INCLUDE (matched_at, queue, region) WHERE state = 'aborted';

-- A list of the newest matches walks one of these, since the id of a given match says nothing of its time.
DROP INDEX matches_by_region;
CREATE INDEX matches_by_region ON matches (queue, region, matched_at, id);
CREATE INDEX matches_by_time ON matches (matched_at, id) INCLUDE (queue, region);

-- queues is empty but for a ticket that lists them, while it searches.
ALTER TABLE tickets ADD COLUMN queues text COLLATE "C" NOT NULL DEFAULT '';
CREATE INDEX tickets_listed ON tickets (queues, region) WHERE queues <> '';

-- The players of each ticket that ended with no match.
CREATE TABLE unmatched (
	player text COLLATE "C", ticket text COLLATE "C", ended_at bigint NOT NULL, PRIMARY KEY (player, ticket));

-- rows/board.go explains shelves. A rating's history says when it was played, and whether it was set with no games.
DROP INDEX ratings_board;
ALTER TABLE ratings ADD COLUMN shelf bigint NOT NULL DEFAULT 0, ADD COLUMN played_at bigint NOT NULL DEFAULT 0,
	ADD COLUMN origin bigint NOT NULL DEFAULT 1, ADD COLUMN was_set bigint NOT NULL DEFAULT 0,
	ADD COLUMN tier text NOT NULL DEFAULT '', ADD COLUMN traces bytea;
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
CREATE INDEX ratings_board ON ratings (pool, shelf, place, player) INCLUDE (games, played_at);

CREATE TABLE pools (id text COLLATE "C" PRIMARY KEY, head bytea NOT NULL) WITH (fillfactor = 50, toast_tuple_target = 8160);

-- A node of format 2 that was left running has lost its epochs, and with no default here it can claim nothing.
ALTER TABLE owners ADD COLUMN process text NOT NULL DEFAULT '';
ALTER TABLE owners ALTER COLUMN process DROP DEFAULT;
UPDATE owners SET epoch = epoch + 1 WHERE epoch > 0;

-- enrol lists a region unless its queue is full. The lock lets one node count at a time.
CREATE OR REPLACE FUNCTION enrol(of_queue text, named text, most bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	PERFORM FROM store FOR UPDATE;
	INSERT INTO owners (queue, region, epoch, node, process, retired_at)
	SELECT of_queue, named, 0, '', '', 0 WHERE (SELECT count(*) FROM owners WHERE queue = of_queue AND retired_at = 0) < most
	ON CONFLICT (queue, region) DO UPDATE SET retired_at = 0;
	RETURN EXISTS (SELECT FROM owners WHERE queue = of_queue AND region = named AND retired_at = 0);
END $$;

-- The processes that are at work. Each writes its row again within a second, so it need not outlast a crash.
CREATE UNLOGGED TABLE attendance (process text PRIMARY KEY, place text NOT NULL, seen_at timestamptz NOT NULL);

-- The erased players whom others may still remember, and the pass that is making them forget.
CREATE TABLE erasures (digest text PRIMARY KEY, pass text NOT NULL);

-- How far each receiver of events has got, and who sends to it: see store.Delivery.
CREATE TABLE deliveries (
	receiver text COLLATE "C" PRIMARY KEY, revision bigint NOT NULL, holder text NOT NULL, delivered bigint NOT NULL,
	through bigint NOT NULL, waiting_since bigint NOT NULL, failures bigint NOT NULL);

-- The last versions of the rules. at is 0 for the one that an older store had.
CREATE TABLE rules_versions (version bigint PRIMARY KEY, at bigint NOT NULL, text bytea);
INSERT INTO rules_versions SELECT version, 0, text FROM rules WHERE version > 0;

-- rows/sums.go explains these two.
CREATE TABLE tallies (id bigint PRIMARY KEY, body bytea NOT NULL);
CREATE TABLE hours (
	start bigint, queue text COLLATE "C", region text COLLATE "C", rules_version bigint, revision bigint NOT NULL, body bytea,
	PRIMARY KEY (start, queue, region, rules_version));

-- The players who have both a live ticket and a cooldown: see rows/barred.go.
CREATE INDEX players_barred ON players (id) WHERE idle_at < 0;
