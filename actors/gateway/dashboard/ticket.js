// One ticket: its state, its players and its estimate.

import { actions } from './actions.js';
import { html, key, svg } from './dom.js';
import { clock, count, dotted, duration, mmr, ping, secondsBetween } from './format.js';
import { facts, finder, regionLinks, title } from './parts.js';
import { why } from './why.js';
import { reason, tags, whyItEnded } from './words.js';

// ticketView has its buttons first, so that nothing which changes can move them.
export function ticketView({ ticket, explanation, timeout_s: timeout }) {
  const { estimate, state, last_abort: abort, next_ticket_id: next } = ticket;
  const waited = ticket.ended_at ? secondsBetween(ticket.queued_at, ticket.ended_at) : explanation?.wait_s;
  const queues = ticket.queues ?? [ticket.queue];
  const isOffered = ['accepting', 'placing', 'matched'].includes(state);
  return html('div.ticket', key('ticket'),
    title('Ticket', ticket.id, state),
    actions(ticket),
    html('ul.members', ticket.players.map((player) => member(player, ticket))),
    explanation && estimate && !estimate.no_match_in_sight && progress(waited, estimate),
    facts(
      [queues.length > 1 ? 'Queues' : 'Queue', regionLinks(queues, ticket.region)],
      ['Matched in', queues.length > 1 && isOffered && ticket.queue],
      ['Asks for', ticket.mmr_range && askedRatings(ticket.mmr_range)],
      ['Waited', waited !== undefined && duration(waited)],
      ['Outlook', state === 'searching' && outlook(estimate, timeout)],
      ['Times out', state === 'searching' && timeout && `after ${duration(timeout)}`],
      ['Accept by', state === 'accepting' && clock(ticket.accept_by)],
      ['Yet to answer', state === 'accepting' && awaited(ticket)],
      ['Sent back', abort && finder(abort.match_id, `${reason(abort.reason)}, at ${clock(abort.at)}`)],
      ['Why it ended', ticket.reason && whyItEnded(ticket)],
      ['Queued again', next && finder(next)]),
    explanation && why(explanation));
}

function askedRatings({ min, max }) {
  const limits = [min !== undefined && `at least ${mmr(min)}`, max !== undefined && `at most ${mmr(max)}`];
  return limits.some(Boolean) && `players rated ${limits.filter(Boolean).join(' and ')}`;
}

function outlook(estimate, timeout) {
  if (!estimate) return 'Too early to tell how long it will wait.';
  if (estimate.no_match_in_sight) return html('strong.short', 'No match is in sight. It is likely to time out.');
  const usual = `Such tickets usually wait ${duration(estimate.p50_s)} in all.`;
  const long = estimate.p90_s < timeout ? ` Nine in ten wait under ${duration(estimate.p90_s)}.` : ' Some time out.';
  const lonely = estimate.nobody_in_reach ? ' Nobody who suits it is searching just now.' : '';
  return usual + long + lonely;
}

function awaited({ players, accepted = [], ready }) {
  const own = players.filter((player) => !accepted.includes(player.id)).map((player) => player.name || player.id);
  if (!ready) return own.join(', '); // a ready check that an earlier release began
  const others = ready.of - ready.accepted - own.length;
  const names = others > 0 ? [...own, count(others, 'other player')] : own;
  return `${names.join(', ')} (${ready.accepted} of ${ready.of} accepted)`;
}

function member(player, ticket) {
  const roles = (player.roles ?? [player.primary_role, player.secondary_role]).filter(Boolean).join('/');
  const nearestFirst = Object.entries(player.pings ?? {}).toSorted(([, a], [, b]) => a - b);
  const requires = tags({ ...ticket.requires, ...player.requires });
  const details = [
    dotted(...nearestFirst.map(([site, ms]) => `${site}\u00a0${ping(ms)}`)),
    tags({ ...ticket.tags, ...player.tags }),
    requires && `plays only with ${requires}`,
  ];
  const rated = player.mmr !== undefined && `rated\u00a0${mmr(player.mmr)}`;
  return html('li',
    finder(player.id, player.name || player.id),
    html('span.note', dotted(roles, rated, !player.pings && ping(player.latency_ms))),
    details.filter(Boolean).map((line) => html('span.note.tags', line)));
}

// progress fills up towards the wait that nine in ten stay under, past a mark at the median.
function progress(waited, { p50_s: median, p90_s: long }) {
  const along = (seconds) => `${(99 * seconds) / Math.max(long, waited, 1)}%`;
  return svg('svg.progress', { height: 14, 'aria-hidden': 'true' },
    svg('rect.track', { y: 4, width: '100%', height: 6, rx: 3 }),
    svg('rect.picks', { y: 4, width: along(waited), height: 6, rx: 3 }),
    svg('rect.seats', { x: along(median), width: 2, height: 14 }));
}
