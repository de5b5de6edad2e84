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

-- The players of each ticket that ended with no match.
CREATE TABLE unmatched (
	player text COLLATE "C", ticket text COLLATE "C", ended_at bigint NOT NULL, PRIMARY KEY (player, ticket));
