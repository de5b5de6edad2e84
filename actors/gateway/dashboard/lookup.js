// The search box, and the live panel of what it found.

import { ACTIONS } from './actions.js';
import * as api from './api.js';
import { $, empty, facts, html, show } from './dom.js';
import { clock, count, mmr, signed, words } from './format.js';
import { lineUp, teamName } from './lineup.js';
import { tell } from './notice.js';
import { go, linkTo, place } from './place.js';
import { ticketView, title } from './ticket.js';

const panel = $('#lookup');
const box = $('#search input');

let shown = {};
let opener; // gets the focus back
let acted = 0; // counts answers to actions, which are newer than any search under way

// lookUp adds the subject: the ticket or match whose region is worth seeing.
export async function lookUp(id) {
  const before = acted;
  const found = await api.find(id, id === shown.id ? shown.player?.ticket?.id : undefined);
  if (before !== acted) return lookUp(id);
  return { ...found, subject: found.ticket?.ticket ?? found.match ?? found.player?.ticket ?? found.player?.match };
}

export function showLookup(id, found) {
  const changed = id !== shown.id;
  if (changed || !found?.error) shown = { ...found, id }; // a failed refresh keeps what was found
  if (changed) tell($('#lookup .error'));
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
  if (panel.hidden) return opener?.focus({ preventScroll: true });
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: 'nearest' });
}

// sections keeps apart a ticket, a player and a match that only share an id.
function sections({ id, error, player, ticket, match }) {
  if (error) return html('section', title('Search', id), empty(error));
  const all = [
    ticket && html('section', progress(ticket, (seat) => seat.ticket === id)),
    player && html('section', playerView(player.profile), progress(player, (seat) => seat.id === id), history(player)),
    match && html('section', matchView(match, () => false)),
  ].filter(Boolean);
  if (!all.length) {
    return html('section', title('Not found', id), empty('No ticket, player or match has this id. Ids are case-sensitive, and ended tickets and matches expire.'));
  }
  return [all.length > 1 && html('p.note', `${all.length} unrelated things have this id.`), all];
}

const progress = ({ ticket, explanation, match }, mine) => [ticket && ticketView(ticket, explanation), match && matchView(match, mine)];

function playerView(player) {
  const cooldowns = Object.entries(player.queue_cooldowns ?? {}).map(([queue, until]) => `in ${queue} until ${clock(until)}`);
  return html('div.player', title('Player', player.id), facts(
    ...Object.entries(player.ratings).map(([pool, rating]) => [pool, `${mmr(rating.mmr)} MMR after ${count(rating.games, 'game')}`]),
    ['Latest changes', player.recent_changes?.slice(0, 6).map(signed).join(', ')],
    ['Cooldown', [player.penalised_until && `until ${clock(player.penalised_until)}`, ...cooldowns].filter(Boolean).join('; ')],
    ['Now', (player.ticket_id && 'In a queue') || (player.match_id && 'In a match') || 'Not in a queue or a match']));
}

function history({ profile, matches }) {
  return matches.length > 0 && html('div.history', html('h3', 'Their recent matches'), html('ul', matches.map((match) => {
    const change = match.changes?.find(({ player }) => player === profile.id);
    return html('li', html('a', { href: linkTo({ find: match.id }) }, clock(match.matched_at)),
      html('span.note', [match.queue, words(match.state), change && signed(change)].filter(Boolean).join(' · ')));
  })));
}

function matchView(match, mine) {
  return html('div', title('Match', match.id, match.state), lineUp(match, mine), facts(
    ['Queue', `${match.queue} · ${match.region}`],
    ['Result', match.result && outcome(match)],
    ['At fault', match.at_fault?.join(', ')],
    ['Rules', match.rules_version && `version ${match.rules_version}`],
    ['Connection', match.connection && html('code', JSON.stringify(match.connection))]));
}

function outcome({ result: { outcome: word, winner, ranks }, teams }) {
  if (ranks) return ranks.map((rank, i) => [rank, teamName(teams, i)]).toSorted(([a], [b]) => a - b).map(([rank, name]) => `${rank}. ${name}`).join(', ');
  if (word || winner === null) return word ?? 'Draw';
  return teams.length === 1 ? 'Won' : `${teamName(teams, winner)} won`;
}

$('#search').addEventListener('submit', (event) => {
  event.preventDefault();
  go({ find: box.value.trim() });
});

panel.addEventListener('click', async ({ target, detail: clicks }) => {
  const action = ACTIONS[target.dataset.action];
  const holder = () => [shown.ticket, shown.player].find((found) => found?.ticket?.id === target.dataset.ticket) ?? {};
  if (!action || clicks > 1 || target.ariaDisabled) return;
  tell($('#lookup .error'));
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
  if (sought !== place().find) box.value = (sought = place().find) ?? '';
}

addEventListener('hashchange', followURL);
followURL();
