CREATE TABLE store (format integer NOT NULL, secret bytea NOT NULL, compacted bigint NOT NULL);
-- One row. A sequence would not do, since sequences commit out of order.
CREATE TABLE counter (latest bigint NOT NULL) WITH (fillfactor = 10);
INSERT INTO counter VALUES (0);

CREATE TABLE owners (
	queue text COLLATE "C", region text COLLATE "C", epoch bigint NOT NULL, node text NOT NULL,
	PRIMARY KEY (queue, region));
CREATE TABLE journal (last bigint PRIMARY KEY, events integer NOT NULL, at bigint NOT NULL, body bytea NOT NULL);

CREATE TABLE tickets (
	id text COLLATE "C" PRIMARY KEY, queue text COLLATE "C" NOT NULL, region text COLLATE "C" NOT NULL,
	state text NOT NULL, ended_at bigint NOT NULL, body bytea NOT NULL);
CREATE INDEX tickets_live ON tickets (queue, region) WHERE ended_at = 0;
CREATE INDEX tickets_ended ON tickets (ended_at) WHERE ended_at > 0;

CREATE TABLE matches (
	id text COLLATE "C" PRIMARY KEY, queue text COLLATE "C" NOT NULL, region text COLLATE "C" NOT NULL,
	state text NOT NULL, ended_at bigint NOT NULL, ready_at bigint NOT NULL, body bytea NOT NULL);
CREATE INDEX matches_by_end ON matches (ended_at, ready_at);

CREATE TABLE players (id text COLLATE "C" PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL) WITH (fillfactor = 80);
CREATE TABLE ratings (id text COLLATE "C" PRIMARY KEY, body bytea NOT NULL);

-- write_batch is a whole commit in one statement, so that the server never holds
-- a lock while it waits for a node. Each table's rows come as an array a column.
-- It raises MU001 if a fence is stale, and unique_violation if a row has changed.
-- Its plans are kept, so they must use the indexes even if made for empty tables.
CREATE FUNCTION write_batch(
	f_queue text[], f_region text[], f_epoch bigint[],
	t_id text[], t_queue text[], t_region text[], t_state text[], t_ended bigint[], t_body bytea[], t_new boolean[],
	m_id text[], m_queue text[], m_region text[], m_state text[], m_ended bigint[], m_ready bigint[], m_body bytea[],
	p_id text[], p_version bigint[], p_replaces bigint[], p_body bytea[],
	r_id text[], r_body bytea[],
	j_events integer[], j_at bigint[], j_body bytea[]
) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
AS $$
DECLARE
	stale boolean;
BEGIN
	-- The share lock makes a claim wait for this commit, so the next owner loads it.
	FOR i IN 1 .. coalesce(cardinality(f_epoch), 0) LOOP
		PERFORM FROM owners WHERE queue = f_queue[i] AND region = f_region[i] AND epoch = f_epoch[i] FOR SHARE;
		IF NOT FOUND THEN
			RAISE 'a newer owner has claimed it' USING ERRCODE = 'MU001', DETAIL = (i - 1)::text;
		END IF;
	END LOOP;

	IF t_id IS NOT NULL THEN
		INSERT INTO tickets SELECT id, queue, region, state, ended_at, body
		FROM unnest(t_id, t_queue, t_region, t_state, t_ended, t_body, t_new) AS t (id, queue, region, state, ended_at, body, fresh)
		WHERE fresh ORDER BY id COLLATE "C";
		INSERT INTO tickets SELECT id, queue, region, state, ended_at, body
		FROM unnest(t_id, t_queue, t_region, t_state, t_ended, t_body, t_new) AS t (id, queue, region, state, ended_at, body, fresh)
		WHERE NOT fresh
		ON CONFLICT (id) DO UPDATE SET state = excluded.state, ended_at = excluded.ended_at, body = excluded.body;
	END IF;

	IF m_id IS NOT NULL THEN
		INSERT INTO matches SELECT * FROM unnest(m_id, m_queue, m_region, m_state, m_ended, m_ready, m_body)
		ON CONFLICT (id) DO UPDATE
		SET state = excluded.state, ended_at = excluded.ended_at, ready_at = excluded.ready_at, body = excluded.body;
	END IF;

	IF p_id IS NOT NULL THEN
		-- In one order, since a deadlock between two nodes takes a second to be noticed.
		PERFORM FROM players WHERE id = ANY (p_id) ORDER BY id FOR UPDATE;
		WITH given AS (
			SELECT * FROM unnest(p_id, p_version, p_replaces, p_body) AS p (id, version, replaces, body) ORDER BY id COLLATE "C"
		), inserted AS (
			INSERT INTO players SELECT id, version, body FROM given WHERE replaces = 0 AND body IS NOT NULL RETURNING 1
		), updated AS (
			UPDATE players p SET version = g.version, body = g.body FROM given g
			WHERE p.id = g.id AND p.version = g.replaces AND g.replaces <> 0 AND g.body IS NOT NULL RETURNING 1
		), deleted AS (
			DELETE FROM players p USING given g WHERE p.id = g.id AND p.version = g.replaces AND g.body IS NULL RETURNING 1
		), absent AS (
			SELECT 1 FROM given g WHERE replaces = 0 AND body IS NULL AND NOT EXISTS (SELECT FROM players p WHERE p.id = g.id)
		)
		SELECT count(*) <> cardinality(p_id) INTO stale
		FROM (TABLE inserted UNION ALL TABLE updated UNION ALL TABLE deleted UNION ALL TABLE absent) AS done;
		IF stale THEN
			RAISE unique_violation;
		END IF;
	END IF;

	IF r_id IS NOT NULL THEN
		DELETE FROM ratings WHERE id = ANY (ARRAY(SELECT r.id FROM unnest(r_id, r_body) AS r (id, body) WHERE r.body IS NULL));
		INSERT INTO ratings SELECT * FROM unnest(r_id, r_body) AS r (id, body) WHERE body IS NOT NULL
		ON CONFLICT (id) DO UPDATE SET body = excluded.body;
	END IF;

	-- The counter is locked last and until the commit, so events appear in the order of their cursors.
	FOR i IN 1 .. coalesce(cardinality(j_events), 0) LOOP
		WITH counted AS (UPDATE counter SET latest = latest + j_events[i] RETURNING latest)
		INSERT INTO journal SELECT latest, j_events[i], j_at[i], j_body[i] FROM counted;
	END LOOP;
END $$;

-- enrol lists a region unless its queue is full. The lock lets one node count at a time.
CREATE FUNCTION enrol(of_queue text, named text, most bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	PERFORM FROM store FOR UPDATE;
	INSERT INTO owners SELECT of_queue, named, 0, '' WHERE (SELECT count(*) FROM owners WHERE queue = of_queue) < most
	ON CONFLICT DO NOTHING;
	RETURN EXISTS (SELECT FROM owners WHERE queue = of_queue AND region = named);
END $$;
