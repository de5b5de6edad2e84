-- rows.FromFormat1 moves the records of these four, and drops them.
ALTER TABLE tickets RENAME TO tickets_1;
ALTER TABLE matches RENAME TO matches_1;
ALTER TABLE players RENAME TO players_1;
ALTER TABLE ratings RENAME TO ratings_1;
DROP INDEX tickets_by_end;
DROP INDEX matches_by_end;

ALTER TABLE owners ADD COLUMN node TEXT NOT NULL DEFAULT '';
ALTER TABLE owners ADD COLUMN retired_at INTEGER NOT NULL DEFAULT 0;
CREATE TABLE lessons (queue TEXT NOT NULL, region TEXT NOT NULL, body BLOB, PRIMARY KEY (queue, region));
CREATE TABLE rules (version INTEGER NOT NULL, text BLOB, given TEXT NOT NULL);
INSERT INTO rules VALUES (0, NULL, '');

-- ended_at is 0 while a ticket is live, and -1 while it is kept for the match in holder.
CREATE TABLE tickets (
	id TEXT NOT NULL PRIMARY KEY, queue TEXT NOT NULL, region TEXT NOT NULL, state TEXT NOT NULL, ended_at INTEGER NOT NULL, holder TEXT NOT NULL,
	changed_at INTEGER NOT NULL, revision INTEGER NOT NULL, body_name TEXT NOT NULL, edition INTEGER NOT NULL, head BLOB NOT NULL);
CREATE INDEX tickets_by_end ON tickets (ended_at, holder, queue, region, id);

CREATE TABLE matches (
	id TEXT NOT NULL PRIMARY KEY, queue TEXT NOT NULL, region TEXT NOT NULL, state TEXT NOT NULL, ended_at INTEGER NOT NULL, live INTEGER NOT NULL,
	matched_at INTEGER NOT NULL, ready_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, revision INTEGER NOT NULL,
	body_name TEXT NOT NULL, edition INTEGER NOT NULL, players TEXT NOT NULL, head BLOB NOT NULL);
CREATE INDEX matches_by_end ON matches (ended_at, ready_at);
CREATE INDEX matches_unended ON matches (ended_at, queue, region, id) WHERE ended_at = 0;
CREATE INDEX matches_by_region ON matches (queue, region, id);
CREATE INDEX matches_by_time ON matches (matched_at);
-- erased is 1 once its player has been, so that the seat is not taken for that of their next self.
CREATE TABLE seats (player TEXT, match_id TEXT, erased INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (player, match_id)) WITHOUT ROWID;
CREATE INDEX seats_erased ON seats (match_id) WHERE erased = 1;

CREATE TABLE bodies (name TEXT NOT NULL, edition INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (name, edition));

CREATE TABLE players (id TEXT NOT NULL PRIMARY KEY, version INTEGER NOT NULL, idle_at INTEGER NOT NULL, head BLOB NOT NULL);
CREATE INDEX players_idle ON players (idle_at) WHERE idle_at > 0;

CREATE TABLE ratings (
	player TEXT, pool TEXT, name TEXT NOT NULL, mmr REAL NOT NULL, uncertainty REAL NOT NULL, games INTEGER NOT NULL,
	place REAL NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (player, pool)) WITHOUT ROWID;
CREATE INDEX ratings_board ON ratings (pool, place, player, games);
CREATE TABLE history (
	player TEXT, pool TEXT, slot INTEGER, revision INTEGER NOT NULL, at INTEGER NOT NULL, match_id TEXT NOT NULL,
	mmr_before REAL NOT NULL, mmr_after REAL NOT NULL, PRIMARY KEY (player, pool, slot)) WITHOUT ROWID;

CREATE TABLE damaged (source TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL, cause TEXT NOT NULL, head BLOB, body BLOB, PRIMARY KEY (source, id, at));

-- These two are queues of deletions: the matches whose tickets are still kept, and the bodies that only events still need.
CREATE TABLE endings (at INTEGER, id TEXT, PRIMARY KEY (at, id)) WITHOUT ROWID;
CREATE TABLE spent (at INTEGER, name TEXT, PRIMARY KEY (at, name)) WITHOUT ROWID;

CREATE TRIGGER ending_dropped AFTER DELETE ON endings BEGIN
	DELETE FROM tickets WHERE ended_at = -1 AND holder = old.id;
END;
CREATE TRIGGER ticket_dropped AFTER DELETE ON tickets BEGIN
	INSERT OR IGNORE INTO spent VALUES (old.changed_at, old.body_name);
END;
CREATE TRIGGER match_dropped AFTER DELETE ON matches BEGIN
	INSERT OR IGNORE INTO spent VALUES (old.changed_at, old.body_name);
	DELETE FROM seats WHERE match_id = old.id AND player IN (SELECT value FROM json_each(old.players));
END;
CREATE TRIGGER spent_dropped AFTER DELETE ON spent BEGIN
	DELETE FROM bodies WHERE name = old.name;
END;
CREATE TRIGGER owner_dropped AFTER DELETE ON owners BEGIN
	DELETE FROM lessons WHERE queue = old.queue AND region = old.region;
END;
