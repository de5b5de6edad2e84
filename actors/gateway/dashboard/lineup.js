// One match, as two line-ups that face each other lane by lane.

import { html, svg } from './dom.js';
import { clock, duration, mmr, percent } from './format.js';
import { linkTo } from './place.js';

const SIDES = ['blue', 'red'];
const FITS = { secondary: ['2nd', 'Their second pick'], autofill: ['auto', 'Autofilled: a role that they did not pick'] };

// lineUp draws a match, and highlights the seats for which mine is true.
export function lineUp(match, mine = () => false) {
  const [blue, red] = match.teams;
  const chance = Math.round(100 * blue.win_chance); // rounded once, so that the sides add up to 100
  const waits = match.teams.flatMap((team) => team.players.map((seat) => seat.wait_s));
  const lanes = blue.players.map((seat, i) =>
    html('li', player(blue, seat, 'blue', mine), html('span.role', seat.role ?? i + 1), red && player(red, red.players[i], 'red', mine)));
  return html(red ? 'article.match' : 'article.match.one-team', { 'data-id': match.id },
    html('div.odds', match.teams.map((team, i) =>
      html(`span.${SIDES[i]}`, red && html('strong', { title: 'Chance to win' }, percent(i ? 100 - chance : chance)), html('span.note', `${mmr(team.mmr)} MMR`)))),
    red && svg('svg.balance', { height: 4, 'aria-hidden': 'true' },
      svg('rect.red', { width: '100%', height: 4 }), svg('rect.blue', { width: percent(chance), height: 4 })),
    html('ol', lanes),
    html('footer.note',
      html('a', { href: linkTo({ find: match.id }), title: match.id }, `Matched at ${clock(match.matched_at)}`),
      html('span', `Longest wait ${duration(Math.max(...waits))}`)));
}

function player(team, seat, side, mine) {
  const name = seat.name || seat.id;
  const [fit, meaning] = FITS[seat.fit] ?? [];
  return html(`div.seat.${side}${mine(seat) ? '.mine' : ''}`,
    html('a', { href: linkTo({ find: seat.id }), title: name }, html('bdi', name)),
    html('span.marks', html('span.note', mmr(seat.mmr)), partyTag(team, seat), fit && html(`span.tag.${seat.fit}`, { title: meaning }, fit)));
}

// partyTag names a seat's party, with a letter if its team has several.
function partyTag(team, seat) {
  const size = (ticket) => team.players.filter((other) => other.ticket === ticket).length;
  const parties = [...new Set(team.players.map((other) => other.ticket))].filter((ticket) => size(ticket) > 1);
  if (!parties.includes(seat.ticket)) return undefined;
  const letter = parties.length > 1 ? ` ${'ABCD'[parties.indexOf(seat.ticket)]}` : '';
  return html('span.tag.party', { title: `Queued in a party of ${size(seat.ticket)}` }, (size(seat.ticket) === 2 ? 'duo' : 'party') + letter);
}
