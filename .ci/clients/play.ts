// Plays a match through openapi-fetch, with the types that openapi-typescript generates beside it.
import assert from 'node:assert/strict';
import createClient from 'openapi-fetch';
import type { paths } from './muster.js';

const as = (secret?: string) => createClient<paths>({ baseUrl: process.env.MUSTER_URL, headers: { Authorization: `Bearer ${secret}` } });
const backend = as(process.env.MUSTER_API_KEY);

async function play(player: string): Promise<string> {
  const created = await backend.POST('/v1/tickets', { body: { region: 'ts', players: [{ id: player, latency_ms: 30 }] } });
  assert(created.data, created.error?.detail);
  const client = as(created.data.tokens?.[player]);
  const params = { path: { id: created.data.id } };
  const query = { wait: '25s', while: 'searching' } as const;
  const match = (await client.GET('/v1/tickets/{id}', { params: { ...params, query } })).data?.match_id;
  assert(match, `${player} found no match`);
  assert.ifError((await client.POST('/v1/tickets/{id}/accept', { params, body: { player, match_id: match } })).error);
  return match;
}

const [match] = await Promise.all([play('ts-ari'), play('ts-bo')]);
const rated = await backend.POST('/v1/matches/{id}/result', { params: { path: { id: match } }, body: { ranks: [1, 2] } });
assert.deepEqual(rated.data?.changes?.map(change => change.after), [1516, 1484]);
console.log('the TypeScript client played', match);
