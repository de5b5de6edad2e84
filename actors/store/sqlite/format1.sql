CREATE TABLE store (secret BLOB NOT NULL, compacted INTEGER NOT NULL, probe BLOB);
CREATE TABLE owners (queue TEXT, region TEXT, epoch INTEGER NOT NULL, PRIMARY KEY (queue, region)) WITHOUT ROWID;
CREATE TABLE journal (last INTEGER PRIMARY KEY, events INTEGER NOT NULL, at INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE tickets (
	id TEXT NOT NULL PRIMARY KEY, queue TEXT NOT NULL, region TEXT NOT NULL, state TEXT NOT NULL,
	ended_at INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX tickets_by_end ON tickets (ended_at, queue, region);
CREATE TABLE matches (
	id TEXT NOT NULL PRIMARY KEY, queue TEXT NOT NULL, region TEXT NOT NULL, state TEXT NOT NULL,
	ended_at INTEGER NOT NULL, ready_at INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX matches_by_end ON matches (ended_at, ready_at);
CREATE TABLE players (id TEXT PRIMARY KEY, version INTEGER NOT NULL, body BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE ratings (id TEXT NOT NULL PRIMARY KEY, body BLOB NOT NULL);
