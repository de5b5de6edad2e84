// The search box, and the live panel of what it found.

import * as api from './api.js';
import { $, empty, facts, html, show } from './dom.js';
import { clock, count, mmr, words } from './format.js';
import { lineUp } from './lineup.js';
import { go, linkTo } from './place.js';
import { ticketView, title } from './ticket.js';

const panel = $('#lookup');
const box = $('#search input');

const ACTIONS = {
  cancel: (ticket) => api.cancelTicket(ticket.id),
  accept: (ticket) => Promise.all(ticket.players.map((player) => api.accept(ticket, player.id))),
};

let shown = {};
let refusal; // of the last action
let opener; // gets the focus back

export function showLookup(id, found) {
  const changed = id !== shown.id;
  shown = { ...found, id };
  if (changed) refusal = undefined;
  panel.hidden = !id;
  if (id) {
    show(panel, html('a.close', { href: linkTo({ find: '' }), 'aria-label': 'Close', title: 'Close (Esc)' }, '×'),
      sections(shown), html('p.error', { role: 'alert' }, refusal));
  }
  if (changed) moveFocus();
}

function moveFocus() {
  if (panel.hidden) return opener?.focus({ preventScroll: true });
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: 'nearest' });
}

function sections({ id, error, player, ticket, explanation, match }) {
  if (error) return [title('Search', id), empty(error)];
  if (!player && !ticket && !match) {
    return [title('Not found', id), empty('No ticket, player or match has this id. Ids are case-sensitive, and ended tickets and matches expire.')];
  }
  const mine = (seat) => (player ? seat.id === player.id : seat.ticket === ticket?.id);
  return [player && playerView(player), ticket && ticketView(ticket, explanation), match && matchView(match, mine)];
}

function playerView(player) {
  const change = ({ before, after }) => `${after < before ? '−' : '+'}${mmr(Math.abs(after - before))}`;
  return html('div.player', title('Player', player.id), facts(
    ...Object.entries(player.ratings).map(([pool, rating]) => [pool, `${mmr(rating.mmr)} MMR after ${count(rating.games, 'game')}`]),
    ['Latest', player.recent_changes?.slice(0, 6).map(change).join(', ')],
    ['Cooldown', player.penalised_until && `until ${clock(player.penalised_until)}`],
    ['Now', !player.ticket_id && !player.match_id && 'Not in a queue or a match']));
}

function matchView(match, mine) {
  return html('div', title('Match', match.id, match.state), lineUp(match, mine), facts(
    ['Result', match.result && outcome(match)],
    ['Reason', match.reason && words(match.reason)],
    ['Connection', match.connection && html('code', JSON.stringify(match.connection))]));
}

function outcome({ result, teams }) {
  if (result.outcome || result.winner === null) return result.outcome ?? 'Draw';
  return teams.length === 1 ? 'Won' : `${['Left', 'Right'][result.winner]} team won`;
}

$('#search').addEventListener('submit', (event) => {
  event.preventDefault();
  go({ find: box.value.trim() });
});

panel.addEventListener('click', async ({ target }) => {
  const action = ACTIONS[target.dataset.action];
  if (!action) return;
  panel.focus({ preventScroll: true }); // the button is about to go
  refusal = await action(shown.ticket).then(() => undefined, (error) => error.message);
});

addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !panel.hidden) go({ find: '' });
  if (event.key === '/' && !event.target.matches('input, select')) {
    event.preventDefault();
    box.focus();
    box.select();
  }
});
