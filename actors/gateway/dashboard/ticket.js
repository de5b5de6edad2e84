// One ticket: its state, its estimate, and why it is still waiting.

import { facts, html, svg } from './dom.js';
import { clock, count, duration, mmr, whole, words } from './format.js';
import { linkTo } from './place.js';

const COSTS = { mmr: 'MMR spread', latency: 'latency spread', roles: 'off-role seats', parties: 'uneven parties', team_gap: 'team gap' };

export const title = (kind, id, state) =>
  html('div.title', html('h3', kind), state && html('span.state', { 'data-state': state, role: 'status' }, words(state)), html('code', id));

export function ticketView(ticket, explanation) {
  const waited = ticket.ended_at ? (new Date(ticket.ended_at) - new Date(ticket.queued_at)) / 1000 : explanation?.wait_s;
  const { estimate, state } = ticket;
  return html('div.ticket',
    title('Ticket', ticket.id, state),
    html('ul.members', ticket.players.map(member)),
    explanation && estimate && progress(waited, estimate),
    facts(
      ['Queue', `${ticket.queue} · ${ticket.region}`],
      ['Waited', waited !== undefined && duration(waited)],
      ['Estimate', estimate ? `${duration(estimate.p50_s)}; nine in ten within ${duration(estimate.p90_s)}` : state === 'searching' && 'No data yet'],
      ['Accept by', state === 'accepting' && clock(ticket.accept_by)],
      ['Reason', ticket.detail ?? (ticket.reason && words(ticket.reason))]),
    explanation && why(explanation),
    html('div.actions',
      state === 'accepting' && ticket.players.some((player) => !ticket.accepted?.includes(player.id)) &&
        html('button.primary', { 'data-action': 'accept' }, 'Accept'),
      ['searching', 'accepting'].includes(state) && html('button', { 'data-action': 'cancel' }, state === 'accepting' ? 'Decline' : 'Cancel ticket')));
}

function member(player) {
  const roles = [player.primary_role, player.secondary_role].filter(Boolean).join('/');
  return html('li', html('a', { href: linkTo({ find: player.id }) }, html('bdi', player.name || player.id)),
    html('span.note', [roles, `${mmr(player.mmr)} MMR`, `${whole(player.latency_ms)} ms`].filter(Boolean).join(' · ')));
}

// progress fills up towards the wait that nine in ten stay under, past a mark at the median.
function progress(waited, { p50_s: median, p90_s: long }) {
  const along = (seconds) => `${(99 * seconds) / Math.max(long, waited, 1)}%`;
  return svg('svg.progress', { height: 14, 'aria-hidden': 'true' },
    svg('rect.track', { y: 4, width: '100%', height: 6, rx: 3 }),
    svg('rect.picks', { y: 4, width: along(waited), height: 6, rx: 3 }),
    svg('rect.seats', { x: along(median), width: 2, height: 14 }));
}

function why(e) {
  const flaw = e.best && Object.keys(COSTS).toSorted((a, b) => e.best.cost[b] - e.best.cost[a])[0];
  return html('div.why', html('p', e.summary), facts(
    ['Windows', `±${whole(e.mmr_window)} MMR, ±${whole(e.latency_window)} ms`],
    ['In reach', count(e.in_reach, 'ticket')],
    ['Shut out', `${whole(e.shut_out_by_mmr)} by MMR, ${whole(e.shut_out_by_latency)} by latency`],
    ['Unfilled', e.unfilled_seats?.join(', ')],
    ['Main flaw', flaw && e.best.cost[flaw] > 0 && COSTS[flaw]]));
}
