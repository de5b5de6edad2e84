// One match: two like teams lane against lane, and any other shape team by team.

import { html, svg } from './dom.js';
import { clock, count, duration, mmr, percent, reason, tags } from './format.js';
import { linkTo } from './place.js';

const FITS = { secondary: ['2nd', 'Their second pick'], autofill: ['auto', 'Autofilled: a role that they did not pick'] };
// A card among the recent matches shows no more than this. A search shows all.
const BRIEF = { teams: 4, seats: 8 };

// lineUp draws a match. Given mine, it draws all of it, and highlights the seats for which that is true.
export function lineUp(match, mine) {
  const waits = match.teams.flatMap((team) => team.players.map((seat) => seat.wait_s));
  return html(match.state === 'aborted' ? 'article.match.aborted' : 'article.match', { 'data-id': match.id },
    html('p.note', notes(match)),
    facing(match) ? lanes(match, mine) : teams(match, mine),
    html('footer.note',
      html('a', { href: linkTo({ find: match.id }), title: match.id }, `Matched at ${clock(match.matched_at)}`),
      html('span', match.given ? 'Teams were given' : `Longest wait ${duration(Math.max(0, ...waits))}`)));
}

function notes({ state, reason: why, site, chosen, open_seats: open, backfill, given, rated }) {
  const stage = { aborted: ['bad', 'aborted'], placing: ['warn', 'awaiting a server'], accepting: ['plain', 'ready check'] }[state];
  return [
    stage && [html(`span.tag.${stage[0]}`, stage[1]), ' '],
    given && [html('span.tag.plain', { title: 'Its teams were given, and its players did not queue' }, 'given'), ' '],
    [rated === false && 'unrated', why && reason(why), site && `at ${site}`, tags(chosen), open && count(open, 'open seat'), backfill && `taking joiners until ${clock(backfill.until)}`]
      .filter(Boolean).join(' · '),
  ];
}

function facing({ teams: [blue, red, ...others] }) {
  const roles = (team) => JSON.stringify(team.players.map((seat) => seat.role));
  return red && !others.length && blue.players.length <= BRIEF.seats && roles(blue) === roles(red) &&
    [blue, red].every((team) => !team.open_seats && !team.left);
}

function lanes({ teams: [blue, red] }, mine) {
  const chance = Math.round(100 * blue.win_chance); // rounded once, so that the sides add up to 100
  const odds = (team, side, pct) =>
    html(`span.${side}`, html('strong', { title: 'Chance to win' }, percent(pct)), html('span.note', team.name && `${team.name} · `, `${mmr(team.mmr)} MMR`));
  return [
    html('div.odds', odds(blue, 'blue', chance), odds(red, 'red', 100 - chance)),
    svg('svg.balance', { height: 4, 'aria-hidden': 'true' },
      svg('rect.red', { width: '100%', height: 4 }), svg('rect.blue', { width: percent(chance), height: 4 })),
    html('ol.lanes', blue.players.map((seat, i) =>
      html('li', player(blue, seat, mine, 'blue'), html('span.role', seat.role ?? i + 1), player(red, red.players[i], mine, 'red')))),
  ];
}

export const teamName = (teams, i) => {
  const { name } = teams[i];
  const namesakes = teams.filter((team) => team.name === name);
  return namesakes.length === 1 && name ? name : `${name ?? 'Team'} ${namesakes.indexOf(teams[i]) + 1}`;
};

function teams(match, mine) {
  const some = (items, most, noun, tag) => (mine || items.length <= most ? items : [items.slice(0, most), html(tag, `and ${count(items.length - most, `more ${noun}`)}`)]);
  const openSeats = (team) => Array.from({ length: team.open_seats ?? 0 }, (_, i) => html('li.seat.open', `open ${team.open_roles?.[i] ?? 'seat'}`));
  return some(match.teams.map((team, i) => html('section.team',
    html('h4', html('bdi', teamName(match.teams, i)),
      html('span.note', match.teams.length > 1 && `${percent(100 * team.win_chance)} to win · `, `${mmr(team.mmr)} MMR`)),
    html('ol', some([...team.players.map((seat) => html('li', player(team, seat, mine))), ...openSeats(team)], BRIEF.seats, 'seat', 'li.note')),
    team.left && html('p.note', `Left: ${team.left.map((seat) => seat.name || seat.id).join(', ')}`))), BRIEF.teams, 'team', 'p.note');
}

// player draws a seat. One in a lane has its side, and its role beside it.
function player(team, seat, mine, side) {
  const name = seat.name || seat.id;
  const [fit, meaning] = FITS[seat.fit] ?? [];
  return html(['div.seat', side, mine?.(seat) && 'mine'].filter(Boolean).join('.'),
    html('a', { href: linkTo({ find: seat.id }), title: [name, tags(seat.tags)].filter(Boolean).join(' · ') }, html('bdi', name)),
    html('span.marks', !side && seat.role && html('span.role', seat.role), html('span.note', mmr(seat.mmr)), partyTag(team, seat),
      fit && html(`span.tag.${seat.fit}`, { title: meaning }, fit),
      seat.joined_at && html('span.tag.joined', { title: `Joined the running match at ${clock(seat.joined_at)}` }, 'joined')),
    mine && seat.tags && html('small.note', tags(seat.tags)));
}

// partyTag names a seat's party, with a number if its team has several.
function partyTag(team, seat) {
  const groupOf = ({ ticket, party, id }) => ticket || (party ? `party\n${party}` : `player\n${id}`);
  const members = Map.groupBy(team.players, groupOf);
  const parties = [...members.keys()].filter((group) => members.get(group).length > 1);
  if (!parties.includes(groupOf(seat))) return undefined;
  const size = members.get(groupOf(seat)).length;
  const number = parties.length > 1 ? ` ${parties.indexOf(groupOf(seat)) + 1}` : '';
  return html('span.tag.party', { title: `Came in a party of ${size}` }, (size === 2 ? 'duo' : 'party') + number);
}
