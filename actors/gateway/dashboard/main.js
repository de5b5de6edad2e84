// Asks the service for its figures once a second, and hands them to the views.

import * as api from './api.js';
import { $, show } from './dom.js';
import { showForm } from './enqueue.js';
import { clock } from './format.js';
import { showLookup } from './lookup.js';
import { showMatches } from './matches.js';
import { place } from './place.js';
import { showPlane } from './plane.js';
import { showRegions } from './regions.js';
import { showRoles } from './roles.js';

const REFRESH_MS = 1000;
const STATUS = { live: 'Live', locked: 'Locked', disconnected: 'Disconnected', unreachable: 'Disconnected' };

let timer, updatedAt, usual;
let latestRound = 0;

function setState(state) {
  const changed = document.body.dataset.state !== state;
  document.body.dataset.state = state;
  show($('#status'), STATUS[state]);
  if (changed && state === 'locked') $('#unlock').elements.key.focus();
}

// choose returns the region in the URL. Without one it stays with the region that was busiest at first.
function choose(queues) {
  const all = queues.flatMap((queue) => queue.regions.map((region) => ({ queue: queue.name, region: region.name, players: region.players })));
  const known = (wanted) => all.find(({ queue, region }) => queue === wanted?.queue && region === wanted?.region);
  usual = known(usual) ?? all.toSorted((a, b) => b.players - a.players)[0];
  return known(place()) ?? usual;
}

// load returns nothing if the key is missing or wrong.
async function load() {
  if (document.body.dataset.state !== 'live' && !(await api.allowed())) return undefined;
  const queues = await api.queues();
  const chosen = choose(queues);
  const id = place().find;
  const failed = (error) => ({ error: error.message }); // one panel's trouble is not the page's
  const [view, found] = await Promise.all([chosen && api.region(chosen.queue, chosen.region).catch(failed), id && api.find(id).catch(failed)]);
  return { queues, chosen, view, id, found };
}

function draw({ queues, chosen, view, id, found }) {
  updatedAt = Date.now();
  setState('live');
  const region = view?.plane && { ...view, queue: chosen.queue };
  const absence = view?.error ?? 'Nothing to show until the first ticket is queued.';
  showRegions(queues, chosen);
  showPlane(region, absence, found?.ticket);
  showRoles(region, absence);
  showMatches(region, absence);
  showForm(queues, region);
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
  clearTimeout(timer);
  const outcome = await load().catch((error) => error);
  if (round !== latestRound) return;
  if (!outcome || outcome.status === 401) return lock();
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MS);
  if (outcome instanceof Error) disconnect(outcome);
  else draw(outcome);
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
