-- This changes tables only. What must change in the records of an older store is in rows.FromFormat2.

-- restored_at is when the store was last opened as a copy of another, or 0.
ALTER TABLE store ADD COLUMN restored_at INTEGER NOT NULL DEFAULT 0;

-- A list of matches walks this, and reads the rows of its own page alone.
DROP INDEX matches_by_time;
CREATE INDEX matches_listed ON matches (id, matched_at, queue, region);
CREATE INDEX matches_aborted ON matches (id, matched_at, queue, region, state) WHERE state = 'aborted';

-- The players of each ticket that ended with no match.
CREATE TABLE unmatched (player TEXT, ticket TEXT, ended_at INTEGER NOT NULL, PRIMARY KEY (player, ticket)) WITHOUT ROWID;
