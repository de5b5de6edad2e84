// One player: where they are, what keeps them out, their ratings, and how their searches and matches went.

import { html, key } from './dom.js';
import { clock, count, dotted, duration, mmr, signed } from './format.js';
import { facts, finder, tag, title } from './parts.js';
import { seatOf, standing } from './result.js';
import { poolName, reason, stateName, whyItEnded } from './words.js';

const LATEST_CHANGES = 6;
const OFFENCES = {
  declined: 'declining a match',
  no_answer: 'not answering a ready check',
  dodged: 'dodging a match',
  left: 'leaving a match',
};

// playerView takes the roles of all queues, to tell which pools are a role's.
export function playerView(profile, roles) {
  const pools = Object.keys(profile.ratings);
  return html('div.player', key('player'),
    title('Player', profile.id),
    facts(
      ['Now', whereabouts(profile)],
      ['Cooldown', profile.cooldowns?.length > 0 && profile.cooldowns.map(cooldown)],
      ['Last search', profile.last_search && lastSearch(profile.last_search)],
      ['Rating', pools.length === 0 && 'None yet']),
    pools.length > 0 && html('ul.ratings', pools.map((pool) => rating(profile, pool, roles))));
}

function whereabouts({ ticket_id: ticket, match_id: match }) {
  if (ticket) return 'In a queue';
  return match ? 'In a match' : 'Not in a queue or a match';
}

function cooldown({ queue, until, cause }) {
  return html('p', `Cannot queue${queue ? ` in ${queue}` : ''} until ${clock(until)}`, cause && offence(cause), '.');
}

function offence({ reason: why, match_id: match, at }) {
  if (why === 'set') return `, as set by staff or the game at ${clock(at)}`;
  const text = OFFENCES[why] ?? reason(why);
  return [', for ', match ? finder(match, text) : text, ` at ${clock(at)}`];
}

function lastSearch(search) {
  const { state, queue, region, match_id: match } = search;
  const ending = state === 'matched' && match ? finder(match, stateName(state)) : stateName(state);
  return [
    html('p', ending, ` at ${clock(search.ended_at)}, after ${duration(search.wait_s)} in ${dotted(queue, region)}.`),
    search.reason && html('p', whyItEnded(search)),
  ];
}

// ladderTag shows a rating's tier, or that it is too new to have one.
export function ladderTag({ tier, provisional }) {
  if (provisional) return tag('warn', 'provisional', 'Too few games so far for the rating to be trusted');
  return tier && tag('tier', html('bdi', tier));
}

function rating({ ratings, recent_changes: changes = [] }, pool, roles) {
  const own = ratings[pool];
  const moves = changes.filter((change) => change.pool === pool).slice(0, LATEST_CHANGES);
  const move = ({ match_id: match, before, after }) => (match ? signed(after - before) : `set to ${mmr(after)}`);
  return html('li', key(pool),
    html('bdi', poolName(pool, roles)),
    html('span', ladderTag(own), ' ', html('strong', mmr(own.mmr))),
    html('span.note', dotted(count(own.games, 'game'), moves.length > 0 && `latest ${moves.map(move).join(', ')}`)));
}

export function recentMatches({ profile, matches }) {
  return matches.length > 0 && html('div.history', key('history'),
    html('h3', 'Their recent matches'),
    html('ul', matches.map((match) => played(match, profile.id))));
}

function played(match, id) {
  const { team, seat, left } = seatOf(match, id);
  const result = left ? 'Left' : seat && standing(match, team);
  const change = match.changes?.find(({ player }) => player === id);
  const what = seat?.role ? `${match.queue}, as ${seat.role}` : match.queue;
  return html('li', key(match.id),
    finder(match.id, clock(match.matched_at)),
    html('span', tag(result === 'Won' ? 'good' : 'plain', result || stateName(match.state)),
      change && [' ', html('strong', signed(change.after - change.before))]),
    html('span.note', dotted(what, match.given && 'teams given', change && tierChange(change), calledOff(match, id))));
}

function tierChange({ tier_before: before, tier_after: after }) {
  if (before === after) return undefined;
  if (!before) return `placed in ${after}`;
  return after ? `from ${before} to ${after}` : `out of ${before}`;
}

function calledOff(match, id) {
  if (match.state !== 'aborted') return undefined;
  return dotted(match.reason && reason(match.reason), match.at_fault?.includes(id) && 'this player was at fault');
}
