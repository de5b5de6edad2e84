// Holds the OpenAPI document to the service: a JSON Schema validator must refuse each body that gets 422, and no other.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';

const api = JSON.parse(readFileSync('openapi.json'));
const ajv = new Ajv({ strict: false, validateFormats: false });
let players = 0;
const ticket = (player, rest) => ({ region: 'eu', players: [{ id: `p${players++}`, latency_ms: 30, ...player }], ...rest });

const bodies = {
  'post /v1/tickets': [
    ticket(), ticket({ mmr: 5000, name: 'Ari', data: [1] }, { id: 'a b' }), {},
    ticket({ typo: 1 }), ticket({}, { typo: 1 }), ticket({}, { players: [] }), ticket({}, { players: null }),
    ticket({ id: '' }), ticket({ id: ' ' }), ticket({ id: 'a\n' }), ticket({ id: 'x'.repeat(129) }), ticket({}, { region: '' }),
    ticket({ mmr: -1 }), ticket({ mmr: 5001 }), ticket({ latency_ms: 1001 }), ticket({ latency_ms: undefined }), ticket({ name: 'x'.repeat(129) }),
    ticket({ id: '/' }), ticket({}, { id: '..' }), ticket({}, { region: undefined }), ticket({ latency_ms: undefined, pings: {} }),
    ticket({ tags: { a: 'b', c: ['d'], e: 1 }, requires: { a: ['b'] }, avoid: ['x'] }), ticket({ tags: { a: true } }), ticket({ tags: { a: [1] } }),
    ticket({}, { requires: { a: [] } }), ticket({ avoid: Array.from({ length: 101 }, (_, i) => `x${i}`) }),
  ],
  'put /v1/players/{id}/ratings/{pool}': [{ mmr: 1 }, {}, { mmr: null }, { mmr: 5001 }, { mmr: 1, games: -1 }, { mmr: 1, uncertainty: -1 }, { mmr: 1, typo: 1 }],
  'post /v1/tickets/{id}/accept': [{ player: 'p', match_id: 'm' }, { player: '', match_id: 'm' }, { player: 'p' }, { player: 'p', match_id: 'm', typo: 1 }],
  'post /v1/matches/{id}/result': [
    { winner: 0 }, { winner: null }, { outcome: 'void' }, { ranks: [1, 1] },
    {}, { winner: -1 }, { winner: 0, outcome: 'void' }, { winner: 0, ranks: [1, 2] }, { ranks: [0, 1] }, { ranks: [] }, { outcome: 'draw' }, { winner: 0, typo: 1 },
  ],
};

const call = (method, path, body) => fetch(process.env.MUSTER_URL + path, {
  method, headers: { Authorization: `Bearer ${process.env.MUSTER_API_KEY}` }, body: JSON.stringify(body),
});
const { matches: [match] } = await (await call('GET', '/v1/matches')).json();
for (const [route, cases] of Object.entries(bodies)) {
  const [method, path] = route.split(' ');
  const fits = ajv.compile({ ...api.paths[path][method].requestBody.content['application/json'].schema, components: api.components });
  for (const body of cases) {
    const answer = await call(method, path.replace('{id}', match.id).replace('{pool}', 'duel'), body);
    assert.equal(fits(JSON.parse(JSON.stringify(body))), answer.status !== 422, `${route} ${JSON.stringify(body)} got ${await answer.text()}`);
  }
}
console.log('the document and the service agree on', Object.values(bodies).flat().length, 'bodies');
