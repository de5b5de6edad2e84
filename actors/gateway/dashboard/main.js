// Asks the service for its figures once a second, and hands them to the views.

import * as api from './api.js';
import { showDelivery } from './delivery.js';
import { $, show } from './dom.js';
import { showForm } from './enqueue.js';
import { clock } from './format.js';
import { showConstraints, showLeaders, showRules, showSites } from './game.js';
import { lookUp, showLookup } from './lookup.js';
import { showMatches } from './matches.js';
import { clearPassing } from './notice.js';
import { place, settle } from './place.js';
import { showPlane } from './plane.js';
import { showRegions } from './regions.js';
import { showRoles } from './roles.js';

const REFRESH_MS = 1000;
const STATUS = { live: 'Live', locked: 'Locked', disconnected: 'Disconnected', unreachable: 'Disconnected' };

let timer, updatedAt, followed;
let latestRound = 0;

function setState(state) {
  const { dataset } = document.body;
  const changed = dataset.state !== state;
  dataset.state = state;
  show($('#status'), STATUS[state], state === 'live' && 'readOnly' in dataset && ' · read-only');
  if (state === 'live') clearPassing(changed);
  if (changed && state === 'locked') $('#unlock').elements.key.focus();
}

// choose returns the busiest region that fits the names wanted. If none does, it says why.
function choose(queues, wanted) {
  const fits = (thing, name) => !name || thing.name.toLowerCase() === name.trim().toLowerCase();
  const named = queues.filter((queue) => fits(queue, wanted.queue));
  if (!named.length) return { absence: `There is no queue “${wanted.queue}”. Choose one above.` };
  const all = named.flatMap((queue) => queue.regions.filter((region) => fits(region, wanted.region)).map((region) => ({ queue, region })));
  return all.toSorted((a, b) => b.region.players - a.region.players)[0] ?? {
    queue: named[0],
    absence: wanted.region ? `No region “${wanted.region}” has had a ticket lately. Choose one above.` : 'Nothing to show until the first ticket is queued.',
  };
}

// load returns nothing if the key is missing or wrong.
async function load() {
  if (document.body.dataset.state !== 'live') {
    const { allowed, read_only: readOnly } = await api.access();
    if (!allowed) return undefined;
    document.body.toggleAttribute('data-read-only', Boolean(readOnly));
  }
  const id = place().find;
  const failed = (error) => ({ error: error.message }); // one panel's trouble is not the page's
  const [{ queues, events }, found] = await Promise.all([api.overview(), id && lookUp(id).catch(failed)]);
  const subject = found?.subject; // the page goes to its region, once
  const chosen = choose(queues, subject && subject.id !== followed ? subject : place());
  const game = chosen.queue && await api.game(chosen.queue.name, chosen.region?.unreachable ? '' : chosen.region?.name).catch(failed);
  return { queues, events, chosen, game, id, found };
}

function draw({ queues, events, chosen, game, id, found }) {
  updatedAt = Date.now();
  followed = found?.error ? followed : found?.subject?.id;
  if (chosen.region) settle({ queue: chosen.queue.name, region: chosen.region.name });
  setState('live');
  const { queue } = chosen;
  const region = game?.region && { ...game.region, queue: queue.name, label: `${queue.name} · ${game.region.name}` };
  const absence = game?.error ?? chosen.absence ?? 'The node that runs this region does not answer.';
  showDelivery(events);
  showRegions(queues, chosen);
  showPlane(region, absence, found?.subject);
  showRoles(queue, region);
  showSites(queue, region);
  showConstraints(queue, game, region);
  showMatches(region, absence);
  showLeaders(queue, game);
  showRules(queue, game);
  showForm(queues, queue, game, region);
  showLookup(id, found);
}

function lock() {
  if (api.hasKey()) show($('#unlock .error'), 'The service did not accept that key.');
  api.forgetKey();
  setState('locked');
}

function disconnect(refusal) {
  show($('#outage'), `${refusal.message}. Trying again every second.`, updatedAt && ` These figures are from ${clock(updatedAt)}.`);
  setState(updatedAt ? 'disconnected' : 'unreachable');
}

// refresh starts a new round, and drops the answers to any that is under way.
async function refresh() {
  const round = ++latestRound;
  const { hash } = location;
  clearTimeout(timer);
  const outcome = await load().catch((error) => error);
  if (round !== latestRound) return;
  if (!outcome || outcome.status === 401) return lock();
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MS);
  if (outcome instanceof Error) disconnect(outcome);
  else if (hash === location.hash) draw(outcome);
}

$('#unlock').addEventListener('submit', (event) => {
  event.preventDefault();
  api.setKey(event.target.elements.key.value.trim());
  event.target.reset();
  show($('#unlock .error'));
  refresh();
});
addEventListener('hashchange', refresh);
document.addEventListener('visibilitychange', () => document.hidden || refresh());
refresh();
