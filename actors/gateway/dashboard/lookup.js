// The search box, and the live panel of what it found.

import { ACTIONS } from './actions.js';
import * as api from './api.js';
import { $, html, key, show } from './dom.js';
import { matchView } from './match.js';
import { clear, tell } from './notice.js';
import { empty, title } from './parts.js';
import { go, linkTo, place } from './place.js';
import { playerView, recentMatches } from './player.js';
import { ticketView } from './ticket.js';

const NOT_FOUND = 'No ticket, player or match has this id. Capital letters count, and a ticket can be found only ' +
  'for ten minutes after it ends. Its player’s id works for longer.';

const panel = $('#lookup');
const box = $('#search input');

let shown = {};
let roles = []; // of all queues
let opener; // gets the focus back
let acted = 0; // counts answers to actions, which are newer than any search under way

// lookUp adds the subject: the ticket or match whose region is worth seeing.
export async function lookUp(id) {
  const before = acted;
  const found = await api.find(id);
  if (before !== acted) return lookUp(id);
  return { ...found, subject: found.ticket?.ticket ?? found.match ?? found.player?.ticket ?? found.player?.match };
}

export function showLookup(id, found, queues) {
  const changed = id !== shown.id;
  if (changed || !found?.error) shown = { ...found, id }; // a failed refresh keeps what was found
  if (changed) clear($('#lookup .error'));
  roles = queues.flatMap((queue) => queue.roles);
  redraw();
  if (changed) moveFocus();
}

function redraw() {
  const focused = panel.contains(document.activeElement);
  panel.hidden = !shown.id;
  $('#lookup .close').href = linkTo({ find: '' });
  show($('#found'), shown.id && sections(shown));
  if (focused && !panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
}

function moveFocus() {
  if (panel.hidden) {
    opener?.focus({ preventScroll: true });
    return;
  }
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: 'nearest' });
}

// sections keeps apart a ticket, a player and a match that only share an id.
function sections({ id, error, player, ticket, match }) {
  if (error) return html('section', title('Search', id), empty(error));
  const all = [
    ticket && html('section', key('ticket'), progress(ticket, (seat) => seat.ticket === id)),
    player && html('section', key('player'),
      playerView(player.profile, roles), progress(player, (seat) => seat.id === id), recentMatches(player)),
    match && html('section', key('match'), matchView(match, () => false)),
  ].filter(Boolean);
  if (all.length === 0) return html('section', title('Not found', id), empty(NOT_FOUND));
  return [all.length > 1 && html('p.note', `${all.length} unrelated things have this id.`), all];
}

function progress(found, mine) {
  return [found.ticket && ticketView(found), found.match && matchView(found.match, mine)];
}

$('#search').addEventListener('submit', (event) => {
  event.preventDefault();
  go({ find: box.value.trim() });
});

panel.addEventListener('click', async ({ target, detail: clicks }) => {
  const action = ACTIONS[target.dataset.action];
  if (!action || clicks > 1 || target.ariaDisabled) return;
  const holder = () => [shown.ticket, shown.player].find((found) => found?.ticket?.id === target.dataset.ticket) ?? {};
  clear($('#lookup .error'));
  try {
    const ticket = await action(holder().ticket, redraw);
    Object.assign(holder(), { ticket, explanation: undefined });
    acted++;
  } catch (error) {
    tell($('#lookup .error'), error);
  }
  redraw();
});

addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !panel.hidden) go({ find: '' });
  if (event.key === '/' && !event.target.matches('input, select')) {
    event.preventDefault();
    box.focus();
    box.select();
  }
});

let sought;

function followURL() {
  if (sought === place().find) return;
  sought = place().find;
  box.value = sought ?? '';
}

addEventListener('hashchange', followURL);
followURL();
