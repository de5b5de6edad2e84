// Asks the service for its figures once a second, and hands them to the view on show.

import { askForKey, checkAccess, isReadOnly, onSignIn } from './access.js';
import * as api from './api.js';
import { showBanners } from './banners.js';
import { choose } from './choice.js';
import { $, show } from './dom.js';
import { clock } from './format.js';
import { lookUp, showLookup } from './lookup.js';
import { clearPassing } from './notice.js';
import { place, settle } from './place.js';
import { currentView, showView } from './views.js';

const REFRESH_MS = 1000;
const STATUS = { live: 'Live', locked: 'Signed out', disconnected: 'Disconnected', unreachable: 'Disconnected' };

let timer, updatedAt;
let latestRound = 0;

function setState(state) {
  const { dataset } = document.body;
  const changed = dataset.state !== state;
  dataset.state = state;
  show($('#status'), STATUS[state], state === 'live' && isReadOnly() && ' · read-only');
  if (state === 'live') clearPassing(changed);
}

// failed keeps one panel's trouble from being the page's.
const failed = (error) => ({ error: error.message });

// load returns nothing if the key is missing or wrong.
async function load() {
  const allowed = document.body.dataset.state === 'live' || await checkAccess();
  if (!allowed) return undefined;
  const id = place().find;
  const [overview, found] = await Promise.all([api.overview(), id && lookUp(id).catch(failed)]);
  const chosen = choose(overview.queues, found?.subject);
  const figures = await currentView().load(chosen).catch(failed);
  return { overview, chosen, figures, id, found };
}

function draw({ overview, chosen, figures, id, found }) {
  updatedAt = Date.now();
  if (chosen.region) settle({ queue: chosen.queue.name, region: chosen.region.name });
  setState('live');
  showBanners(overview);
  showLookup(id, found, overview.queues); // before the view, whose room it changes
  showView(figures, { ...chosen, queues: overview.queues, subject: found?.subject });
}

function disconnect(refusal) {
  const age = updatedAt && ` These figures are from ${clock(updatedAt)}.`;
  show($('#outage'), `${refusal.message}. Trying again every second.`, age);
  setState(updatedAt ? 'disconnected' : 'unreachable');
}

// refresh starts a new round, and drops the answers to any that is under way.
async function refresh() {
  const round = ++latestRound;
  const { hash } = location;
  clearTimeout(timer);
  const outcome = await load().catch((error) => error);
  if (round !== latestRound) return;
  if (!outcome || outcome.status === 401) {
    setState('locked');
    askForKey();
    return;
  }
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MS);
  if (outcome instanceof Error) disconnect(outcome);
  else if (hash === location.hash) draw(outcome);
}

onSignIn(refresh);
addEventListener('hashchange', refresh);
document.addEventListener('visibilitychange', () => document.hidden || refresh());
refresh();
