-- These mirror the structs of rows.Writes.
CREATE TYPE fence_row AS (queue text, region text, epoch bigint);
CREATE TYPE head_row AS (
	id text, queue text, region text, state text, ended_at bigint, changed_at bigint, revision bigint, replaces bigint,
	body_name text, edition bigint, head bytea, holder text, matched_at bigint, ready_at bigint, players text, live bigint, queues text);
CREATE TYPE body_row AS (name text, edition bigint, body bytea);
CREATE TYPE player_row AS (id text, version bigint, replaces bigint, idle_at bigint, head bytea);
CREATE TYPE rating_row AS (
	player text, pool text, name text, mmr float8, uncertainty float8, games bigint, place float8,
	revision bigint, replaces bigint, shelf bigint, played_at bigint, origin bigint, was_set bigint, tier text, traces bytea);
CREATE TYPE pool_row AS (id text, head bytea);
CREATE TYPE move_row AS (player text, pool text, slot bigint, revision bigint, at bigint, match_id text, mmr_before float8, mmr_after float8);
CREATE TYPE erasure_row AS (player text, pool text, digest text);
CREATE TYPE lesson_row AS (queue text, region text, body bytea);
CREATE TYPE rules_row AS (version bigint, text bytea, given text, at bigint, expired bigint);
CREATE TYPE tally_row AS (id bigint, body bytea);
CREATE TYPE hour_row AS (start bigint, queue text, region text, rules_version bigint, revision bigint, body bytea);
CREATE TYPE page_row AS (events bigint, at bigint, body bytea);

-- write_batch is a whole commit in one statement, so that the server never holds a lock while it waits for a node.
-- It raises MU001 if a fence is stale, MU002 or MU003 if a ticket or a match is, and unique_violation if another row is.
-- Its plans are kept, so they must use the indexes even if made for empty tables. Rows are locked
-- in one order, since a deadlock between two nodes takes a second to be noticed.
CREATE FUNCTION write_batch(
	new_fences fence_row[], new_tickets head_row[], new_matches head_row[], new_bodies body_row[], new_players player_row[],
	new_ratings rating_row[], new_history move_row[], new_pools pool_row[],
	new_erasures erasure_row[], new_lessons lesson_row[], new_rules rules_row[], new_pages page_row[],
	new_tallies tally_row[], folded bigint[], new_hours hour_row[]
) RETURNS bigint LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
AS $$
DECLARE
	stale text;
	written bigint;
	last_event bigint := 0;
	page page_row;
BEGIN
	-- The share lock makes a claim wait for this commit, so the next owner loads it.
	FOR i IN 1 .. coalesce(cardinality(new_fences), 0) LOOP
		PERFORM FROM owners WHERE queue = new_fences[i].queue AND region = new_fences[i].region AND epoch = new_fences[i].epoch FOR SHARE;
		IF NOT FOUND THEN
			RAISE 'a newer owner has claimed it' USING ERRCODE = 'MU001', DETAIL = (i - 1)::text;
		END IF;
	END LOOP;

	IF new_matches IS NOT NULL THEN
		DELETE FROM seats s USING unnest(new_matches) n, matches m, json_array_elements_text(m.players::json) AS p
		WHERE n.players <> '' AND n.replaces >= 0 AND m.id = n.id COLLATE "C" AND s.player = p AND s.match_id = m.id
			AND NOT nullif(n.players, '')::jsonb ? p;
		WITH given AS (
			SELECT * FROM unnest(new_matches) ORDER BY id COLLATE "C"
		), inserted AS (
			INSERT INTO matches SELECT id, queue, region, state, ended_at, live, matched_at, ready_at, changed_at, revision, body_name, edition, players, head
			FROM given WHERE replaces < 0 ON CONFLICT DO NOTHING RETURNING id
		), updated AS (
			UPDATE matches m SET state = g.state, ended_at = g.ended_at, live = g.live, matched_at = g.matched_at, ready_at = g.ready_at, changed_at = g.changed_at,
				revision = g.revision, body_name = g.body_name, edition = g.edition, players = coalesce(nullif(g.players, ''), m.players), head = g.head
			FROM given g WHERE g.replaces >= 0 AND m.id = g.id AND m.revision = g.replaces RETURNING m.id
		)
		SELECT id INTO stale FROM (SELECT id FROM given EXCEPT (TABLE inserted UNION ALL TABLE updated)) AS missed LIMIT 1;
		IF stale IS NOT NULL THEN
			RAISE 'a match has changed' USING ERRCODE = 'MU003', DETAIL = stale;
		END IF;
		INSERT INTO seats SELECT DISTINCT p, n.id FROM unnest(new_matches) n, json_array_elements_text(nullif(n.players, '')::json) AS p
		WHERE n.replaces < 0 OR NOT EXISTS (SELECT FROM seats s WHERE s.player = p AND s.match_id = n.id COLLATE "C" OFFSET 0);
		INSERT INTO endings SELECT ended_at, id FROM unnest(new_matches) WHERE ended_at > 0 ON CONFLICT DO NOTHING;
	END IF;

	IF new_tickets IS NOT NULL THEN
		WITH given AS (
			SELECT * FROM unnest(new_tickets) ORDER BY id COLLATE "C"
		), inserted AS (
			INSERT INTO tickets SELECT id, queue, region, state, ended_at, holder, changed_at, revision, body_name, edition, head, queues
			FROM given WHERE replaces < 0 ON CONFLICT DO NOTHING RETURNING id
		), updated AS (
			UPDATE tickets t SET queue = g.queue, queues = g.queues, state = g.state, ended_at = g.ended_at, holder = g.holder, changed_at = g.changed_at,
				revision = g.revision, body_name = g.body_name, edition = g.edition, head = g.head
			FROM given g WHERE g.replaces >= 0 AND t.id = g.id AND t.revision = g.replaces RETURNING t.id
		)
		SELECT id INTO stale FROM (SELECT id FROM given EXCEPT (TABLE inserted UNION ALL TABLE updated)) AS missed LIMIT 1;
		IF stale IS NOT NULL THEN
			RAISE 'a ticket has changed' USING ERRCODE = 'MU002', DETAIL = stale;
		END IF;
		INSERT INTO unmatched SELECT DISTINCT p, n.id, n.ended_at
		FROM unnest(new_tickets) n, json_array_elements_text(nullif(n.players, '')::json) AS p
		ON CONFLICT (player, ticket) DO UPDATE SET ended_at = excluded.ended_at;
	END IF;

	IF new_bodies IS NOT NULL THEN
		INSERT INTO bodies SELECT * FROM unnest(new_bodies) ON CONFLICT (name, edition) DO UPDATE SET body = excluded.body;
	END IF;

	IF new_players IS NOT NULL THEN
		PERFORM FROM players WHERE id = ANY (ARRAY(SELECT id FROM unnest(new_players) WHERE replaces <> 0)) ORDER BY id FOR UPDATE;
		WITH given AS (
			SELECT * FROM unnest(new_players) ORDER BY id COLLATE "C"
		), inserted AS (
			INSERT INTO players SELECT id, version, idle_at, head FROM given WHERE replaces = 0 AND head IS NOT NULL RETURNING 1
		), updated AS (
			UPDATE players p SET version = g.version, idle_at = g.idle_at, head = g.head FROM given g
			WHERE p.id = g.id AND p.version = g.replaces AND g.replaces <> 0 AND g.head IS NOT NULL RETURNING 1
		), deleted AS (
			DELETE FROM players p USING given g WHERE p.id = g.id AND p.version = g.replaces AND g.head IS NULL RETURNING 1
		), absent AS (
			SELECT 1 FROM given g WHERE replaces = 0 AND head IS NULL AND NOT EXISTS (SELECT FROM players p WHERE p.id = g.id)
		)
		SELECT count(*) INTO written FROM (TABLE inserted UNION ALL TABLE updated UNION ALL TABLE deleted UNION ALL TABLE absent) AS done;
		IF written <> cardinality(new_players) THEN
			RAISE unique_violation;
		END IF;
	END IF;

	IF new_ratings IS NOT NULL THEN
		INSERT INTO ratings SELECT player, pool, name, mmr, uncertainty, games, place, revision,
			shelf, played_at, origin, was_set, tier, traces FROM unnest(new_ratings) WHERE replaces = 0;
		UPDATE ratings r SET name = g.name, mmr = g.mmr, uncertainty = g.uncertainty, games = g.games, place = g.place, revision = g.revision,
			shelf = g.shelf, played_at = g.played_at, origin = g.origin, was_set = g.was_set, tier = g.tier, traces = g.traces
		FROM unnest(new_ratings) g WHERE g.replaces > 0 AND r.player = g.player AND r.pool || '' = g.pool AND r.revision = g.replaces;
		GET DIAGNOSTICS written = ROW_COUNT;
		IF written <> (SELECT count(*) FROM unnest(new_ratings) WHERE replaces > 0) THEN
			RAISE unique_violation;
		END IF;
		INSERT INTO history SELECT * FROM unnest(new_history) ON CONFLICT (player, pool, slot) DO UPDATE
		SET revision = excluded.revision, at = excluded.at, match_id = excluded.match_id, mmr_before = excluded.mmr_before, mmr_after = excluded.mmr_after;
	END IF;

	IF new_pools IS NOT NULL THEN
		INSERT INTO pools SELECT * FROM unnest(new_pools) ON CONFLICT (id) DO UPDATE SET head = excluded.head;
	END IF;

	IF new_erasures IS NOT NULL THEN
		DELETE FROM ratings r USING unnest(new_erasures) e WHERE r.player = e.player AND e.pool IN ('', r.pool || '');
		DELETE FROM history h USING unnest(new_erasures) e WHERE h.player = e.player AND e.pool IN ('', h.pool || '');
		UPDATE seats s SET erased = 1 FROM unnest(new_erasures) e WHERE s.player = e.player AND e.pool = '';
		INSERT INTO erasures SELECT DISTINCT digest, '' FROM unnest(new_erasures) WHERE pool = ''
		ON CONFLICT (digest) DO UPDATE SET pass = '';
	END IF;

	IF new_lessons IS NOT NULL THEN
		INSERT INTO lessons SELECT * FROM unnest(new_lessons) ON CONFLICT (queue, region) DO UPDATE SET body = excluded.body;
	END IF;

	IF new_rules IS NOT NULL THEN
		UPDATE rules r SET version = g.version, text = g.text, given = g.given FROM unnest(new_rules) g WHERE r.version = g.version - 1;
		IF NOT FOUND THEN
			RAISE unique_violation;
		END IF;
		INSERT INTO rules_versions SELECT version, at, text FROM unnest(new_rules);
		DELETE FROM rules_versions WHERE version <= new_rules[1].expired;
	END IF;

	IF new_tallies IS NOT NULL THEN
		INSERT INTO tallies SELECT * FROM unnest(new_tallies);
	END IF;

	IF folded IS NOT NULL THEN
		DELETE FROM tallies WHERE id = ANY (folded);
		GET DIAGNOSTICS written = ROW_COUNT;
		IF written <> cardinality(folded) THEN
			RAISE unique_violation;
		END IF;
	END IF;

	IF new_hours IS NOT NULL THEN
		INSERT INTO hours SELECT * FROM unnest(new_hours) ORDER BY start, queue, region, rules_version
		ON CONFLICT (start, queue, region, rules_version) DO UPDATE SET revision = excluded.revision, body = excluded.body
		WHERE hours.revision = excluded.revision - 1;
		GET DIAGNOSTICS written = ROW_COUNT;
		IF written <> cardinality(new_hours) THEN
			RAISE unique_violation;
		END IF;
	END IF;

	-- The counter is locked last and until the commit, so events appear in the order of their cursors.
	FOREACH page IN ARRAY coalesce(new_pages, '{}') LOOP
		UPDATE counter SET latest = latest + page.events RETURNING latest INTO last_event;
		INSERT INTO journal VALUES (last_event, page.events, page.at, page.body);
	END LOOP;
	RETURN last_event;
END $$;
