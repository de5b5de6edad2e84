// Is the backend and the game server for a player on one client kit, against a real service.
// Usage: node kits.js NAME COMMAND...
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const [name, command, ...commandArgs] = process.argv.slice(2);
const children = [];
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));
setTimeout(() => assert.fail(`the ${name} kit is stuck`), 120_000).unref();

function run(program, args, options) {
  const child = spawn(program, args, options);
  children.push(child);
  return child;
}

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

// The C# kit has a JSON reader of its own, so the connection is a few thousand random values, from a fixed seed.
let seed = 1;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const several = (make) => Array.from({ length: random(5) }, make);
const randomText = () => several(() => [...'"\\/{}[],: \n\0<ü\uffff\u{1F3AE}'][random(16)]).join('');
const randomValue = (depth) => [
  () => [null, true, -1.5e-7][random(3)],
  randomText,
  () => several(() => randomValue(depth + 1)),
  () => Object.fromEntries(several(() => [randomText(), randomValue(depth + 1)])),
][random(depth < 4 ? 4 : 2)]();
const connection = { values: Array.from({ length: 1000 }, () => randomValue(0)) };

const serverTokens = new Map();
const placementURL = await listen(async (call, answer) => {
  const match = await json(call);
  serverTokens.set(match.id, match.server_token);
  const seats = match.teams.flatMap((team) => team.players);
  answer.end(JSON.stringify({ connection, players: Object.fromEntries(seats.map((seat) => [seat.id, `secret of ${seat.id}`])) }));
});

let service;
let url;
async function serve(address) {
  const flags = ['--listen', address, '--rules', 'rules.yaml', '--data', `${name}-data`, '--placement-url', placementURL];
  const env = { ...process.env, MUSTER_API_KEY: 'key', MUSTER_PLACEMENT_SECRET: btoa('thirty-two bytes of signing key!') };
  service = run('./muster', ['serve', ...flags], { env, stdio: ['ignore', 'inherit', 'pipe'] });
  url = await new Promise((resolve, reject) => {
    createInterface(service.stderr).on('line', (line) => {
      const served = /"url":"([^"]+)"/.exec(line);
      if (served) resolve(served[1]);
    });
    service.on('exit', () => reject(new Error('the service did not start')));
  });
}

async function restart(signal) {
  service.kill(signal);
  await once(service, 'exit');
  await serve(new URL(url).host);
}

async function api(path, body, secret = 'key') {
  const headers = { Authorization: `Bearer ${secret}`, Connection: 'close' };
  const response = await fetch(url + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
  assert(response.ok, `${path}: ${await response.clone().text()}`);
  return response.json();
}

const queue = (player, region) => api('/v1/tickets', { id: `t ${player}?`, region, players: [{ id: player, latency_ms: 30 }] });
const pathOf = (ticket) => `/v1/tickets/${encodeURIComponent(ticket.id)}`;

// rival queues a player who accepts, and returns their match's id.
async function rival(player, region) {
  const path = pathOf(await queue(player, region));
  const { match_id } = await api(`${path}?wait=25s&while=searching`);
  await api(`${path}/accept`, { player, match_id });
  return match_id;
}

// play starts a client, and returns a function that wants its next lines.
function play(ticket, plan, { via = url, token } = {}) {
  const player = ticket.players[0].id;
  const args = [...commandArgs, via, ticket.id, player, token ?? ticket.tokens[player], plan];
  const lines = createInterface(run(command, args, { stdio: ['ignore', 'pipe', 'inherit'] }).stdout)[Symbol.asyncIterator]();
  return async (...wanted) => {
    for (const want of wanted) {
      const { value } = await lines.next();
      if (want === 'matched') assert.deepEqual(JSON.parse(value.replace(/^matched /, '')), [connection, `secret of ${player}`]);
      else assert.equal(value, want);
    }
  };
}

async function playsThroughRestartsAndAnAbort() {
  const says = play(await queue('ari "ü" \\ <\u{1F3AE}>', 'one'), 'play');
  await says('searching');
  await restart('SIGKILL');
  await says('searching');
  const dodged = await rival('bo', 'one');
  await says('accepted false true of 2', 'matched');
  await api(`/v1/matches/${dodged}/abort`, { at_fault: ['bo'], requeue: true }, serverTokens.get(dodged));
  await says('aborted', 'searching');
  await restart('SIGTERM');
  await says('searching');
  const played = await rival('cy', 'one');
  await says('accepted false true of 2', 'matched');
  await api(`/v1/matches/${played}/result`, { winner: 0 }, serverTokens.get(played));
  await says('over');
}

async function declines() {
  const says = play(await queue('di', 'two'), 'decline');
  await says('searching');
  await queue('eli', 'two');
  await says('declined true', 'cancelled', 'over');
}

async function stopsAndIsRefused() {
  const ticket = await queue('fay', 'three');
  await play(ticket, 'stop')('stopped');
  await play(ticket, 'play', { token: 'wrong' })('refused unauthorized');
}

// A proxy refuses the first try at the stream and at the cancel, as a limit or an outage would.
async function cancelsAndHeedsRetryAfter() {
  const refusedAt = new Map();
  const pauses = [];
  const via = await listen((call, answer) => {
    const line = `${call.method} ${call.url}`;
    if (!refusedAt.has(line) && !line.endsWith('/explain')) {
      refusedAt.set(line, performance.now());
      answer.writeHead(call.method === 'GET' ? 429 : 503, { 'Retry-After': '1' }).end('<html>');
      return;
    }
    if (refusedAt.has(line)) pauses.push(performance.now() - refusedAt.get(line));
    const relay = (response) => response.pipe(answer.writeHead(response.statusCode, response.headers));
    call.pipe(request(url + call.url, { method: call.method, headers: call.headers }, relay));
  });
  await play(await queue('gus', 'four'), 'cancel', { via })('left too_few_players true', 'cancelled', 'over');
  assert(pauses.length === 2 && pauses.every((ms) => ms >= 1000), `it tried again after ${pauses} ms`);
}

await serve('127.0.0.1:0');
await playsThroughRestartsAndAnAbort();
await Promise.all([declines(), stopsAndIsRefused(), cancelsAndHeedsRetryAfter()]);
console.log(`the ${name} kit played, through two restarts and an abort`);
process.exit();
