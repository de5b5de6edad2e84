// One match: two like teams side by side, and any other shape team by team.

import { html, key, svg } from './dom.js';
import { clock, count, dotted, duration, mmr, percent } from './format.js';
import { finder, tag } from './parts.js';
import { inOrder, standing, teamName } from './result.js';
import { seatView } from './seat.js';
import { reason, stateName, tags } from './words.js';

// A card among the recent matches shows no more than this. A search shows all.
const BRIEF = { teams: 4, seats: 8 };
const STATE_KINDS = { ready: 'good', placing: 'warn', aborted: 'bad' };

// lineUp draws a match. Given mine, it draws all of it, and highlights the seats for which that is true.
export function lineUp(match, mine) {
  const waits = match.teams.flatMap((team) => team.players.map((seat) => seat.wait_s));
  return html('article.match', { 'data-id': match.id, 'data-state': match.state },
    html('p.note', !mine && tag(STATE_KINDS[match.state] ?? 'plain', stateName(match.state)), notes(match)),
    facing(match) ? sideBySide(match, mine) : teamByTeam(match, mine),
    html('footer.note',
      finder(match.id, `${match.given ? 'Made' : 'Matched'} at ${clock(match.matched_at)}`),
      html('span', match.given ? 'Nobody queued' : `Longest wait ${duration(Math.max(0, ...waits))}`)));
}

function notes(match) {
  return [
    match.given && tag('given', 'Teams given', 'The game chose these teams itself, as for a private lobby'),
    dotted(
      match.rated === false && 'unrated',
      match.reason && reason(match.reason),
      match.site && `at ${match.site}`,
      tags(match.chosen),
      match.open_seats && count(match.open_seats, 'open seat'),
      match.backfill && `taking joiners until ${clock(match.backfill.until)}`),
  ];
}

function facing({ teams }) {
  const roles = (team) => JSON.stringify(team.players.map((seat) => seat.role));
  if (teams.length !== 2 || roles(teams[0]) !== roles(teams[1])) return false;
  return teams.every((team) => !team.open_seats && !team.left && team.players.length <= BRIEF.seats);
}

function teamTitle(match, i) {
  const result = standing(match, i);
  return html('span.team-name',
    html('bdi', teamName(match.teams, i)),
    result && tag(result === 'Won' ? 'good' : 'plain', result));
}

const rating = (team) => html('span', { title: 'The team’s average rating' }, mmr(team.mmr));

function sideBySide(match, mine) {
  const [blue, red] = match.teams;
  const chance = Math.round(100 * blue.win_chance); // rounded once, so that the sides add up to 100
  const side = (i, colour, pct) => html(`div.${colour}`,
    teamTitle(match, i),
    html('span.note', html('strong', percent(pct)), ' chance · ', rating(match.teams[i])));
  const lane = (seat, i) => html('li',
    seatView(blue, seat, mine, 'blue'),
    html('span.role', seat.role),
    seatView(red, red.players[i], mine, 'red'));
  return [
    html('div.odds', side(0, 'blue', chance), side(1, 'red', 100 - chance)),
    svg('svg.balance', { height: 4, 'aria-hidden': 'true' },
      svg('rect.red', { width: '100%', height: 4 }),
      svg('rect.blue', { width: percent(chance), height: 4 })),
    html('ol.lanes', blue.players.map(lane)),
  ];
}

// some cuts a list short, and says so in an element of its own.
function some(items, most, noun, selector) {
  if (items.length <= most) return items;
  return [items.slice(0, most), html(selector, `and ${count(items.length - most, `more ${noun}`)}`)];
}

function teamByTeam(match, mine) {
  const teams = inOrder(match).map((i) => teamView(match, i, mine));
  return some(teams, mine ? Infinity : BRIEF.teams, 'team', 'p.note');
}

function teamView(match, i, mine) {
  const team = match.teams[i];
  const taken = team.players.map((seat) => html('li', seatView(team, seat, mine)));
  const openSeat = (_, n) => html('li.seat.open', `open ${team.open_roles?.[n] ?? 'seat'}`);
  const open = Array.from({ length: team.open_seats ?? 0 }, openSeat);
  const chance = match.teams.length > 1 && `${percent(100 * team.win_chance)} chance · `;
  const leaver = (seat, n) => [n > 0 && ', ', finder(seat.id, seat.name || seat.id)];
  return html('section.team', key(i),
    html('h4', teamTitle(match, i), html('span.note', chance, rating(team))),
    html('ol', some([...taken, ...open], mine ? Infinity : BRIEF.seats, 'seat', 'li.note')),
    team.left && html('p.note', 'Left: ', team.left.map(leaver)));
}
