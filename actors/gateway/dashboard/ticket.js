// One ticket: its state, its estimate, and why it is still waiting.

import { actions } from './actions.js';
import { facts, html, svg } from './dom.js';
import { clock, count, duration, mmr, reason, tags, whole, words } from './format.js';
import { linkTo } from './place.js';

const FLAWS = {
  mmr: 'ratings far apart', latency: 'poor or unlike pings', roles: 'players off their role', parties: 'parties against smaller ones',
  team_gap: 'one team much stronger', lanes: 'unequal lane opponents', constraints: 'preferences not met', open_seats: 'empty seats',
};

export const title = (kind, id, state) =>
  html('div.title', html('h3', kind), state && html('span.state', { 'data-state': state, role: 'status' }, words(state)), html('code', id));

// ticketView has its buttons first, so that nothing which changes can move them.
export function ticketView(ticket, explanation) {
  const waited = ticket.ended_at ? (new Date(ticket.ended_at) - new Date(ticket.queued_at)) / 1000 : explanation?.wait_s;
  const { estimate, state, last_abort: abort, next_ticket_id: next } = ticket;
  return html('div.ticket',
    title('Ticket', ticket.id, state),
    actions(ticket),
    html('ul.members', ticket.players.map((player) => member(player, ticket))),
    explanation && estimate && progress(waited, estimate),
    facts(
      ['Queue', `${ticket.queue} · ${ticket.region}`],
      ['Waited', waited !== undefined && duration(waited)],
      ['Whole wait', state === 'searching' &&
        (estimate ? `Usually ${duration(estimate.p50_s)} from queueing; nine in ten within ${duration(estimate.p90_s)}` : 'No estimate yet')],
      ['Accept by', state === 'accepting' && clock(ticket.accept_by)],
      ['Awaited', state === 'accepting' && awaited(ticket)],
      ['Sent back', abort && html('a', { href: linkTo({ find: abort.match_id }) }, `${reason(abort.reason)}, at ${clock(abort.at)}`)],
      ['Why it ended', ticket.reason && (state === 'timed_out' && ticket.detail ? ticket.detail : reason(ticket.reason))],
      ['Queued again', next && html('a', { href: linkTo({ find: next }) }, next)]),
    explanation && why(explanation, ticket));
}

function awaited({ players, accepted = [], ready }) {
  const own = players.filter((player) => !accepted.includes(player.id)).map((player) => player.name || player.id);
  if (!ready) return own.join(', '); // a ready check that an earlier release began
  const others = ready.of - ready.accepted - own.length;
  return `${[...own, others > 0 && count(others, 'other player')].filter(Boolean).join(', ')} (${ready.accepted} of ${ready.of} accepted)`;
}

function member(player, ticket) {
  const roles = (player.roles ?? [player.primary_role, player.secondary_role]).filter(Boolean).join('/');
  const pings = Object.entries(player.pings ?? {}).toSorted(([, a], [, b]) => a - b).map(([site, ms]) => `${site}\u00a0${whole(ms)}\u00a0ms`);
  const requires = tags({ ...ticket.requires, ...player.requires });
  return html('li', html('a', { href: linkTo({ find: player.id }) }, html('bdi', player.name || player.id)),
    html('span.note', [roles, `${mmr(player.mmr)} MMR`, !player.pings && `${whole(player.latency_ms)} ms`].filter(Boolean).join(' · ')),
    [pings.join(' · '), tags({ ...ticket.tags, ...player.tags }), requires && `requires ${requires}`].map((line) => line && html('span.note.tags', line)));
}

// progress fills up towards the wait that nine in ten stay under, past a mark at the median.
function progress(waited, { p50_s: median, p90_s: long }) {
  const along = (seconds) => `${(99 * seconds) / Math.max(long, waited, 1)}%`;
  return svg('svg.progress', { height: 14, 'aria-hidden': 'true' },
    svg('rect.track', { y: 4, width: '100%', height: 6, rx: 3 }),
    svg('rect.picks', { y: 4, width: along(waited), height: 6, rx: 3 }),
    svg('rect.seats', { x: along(median), width: 2, height: 14 }));
}

function why(e, ticket) {
  const cost = (part) => e.best?.cost[part] ?? 0;
  const flaw = Object.keys(FLAWS).toSorted((a, b) => cost(b) - cost(a))[0];
  const ruledOut = [[e.shut_out_by_mmr, 'too far in rating'], [e.shut_out_by_latency, 'too far in ping'], ...(e.rules ?? []).map(byRule)]
    .filter(([n]) => n > 0).map(([n, cause]) => `${whole(n)} ${cause}`);
  return html('div.why', html('p', e.summary), facts(
    ['Looking for', `players within ${whole(e.mmr_window)} MMR${ticket.players[0].pings ? '' : ` and ${whole(e.latency_window)} ms of ping`}`],
    ['Could play on', e.sites?.filter((site) => site.open && !site.failing).map(({ site }) => site).join(', ')],
    ['Could meet', count(e.in_reach, 'waiting ticket')],
    ['Cannot meet', ruledOut.join('; ')],
    ['Nobody picked', e.unfilled_seats?.join(', ')],
    ['Held back by', cost(flaw) > 0 && FLAWS[flaw]]));
}

const byRule = ({ rule: name, shut_out: n, relaxes_in_s: relaxes }) => [n, `under “${name}”${relaxes ? `, which eases in ${duration(relaxes)}` : ''}`];
