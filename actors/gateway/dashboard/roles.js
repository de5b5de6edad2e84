// Each role's supply against its demand, in one region.

import { $, empty, heading, html, show, svg } from './dom.js';
import { duration, percent } from './format.js';

export function showRoles(region, absence) {
  show($('#roles'), heading('Role supply', region?.name), region ? body(region) : empty(absence));
}

function body({ roles, short_roles: short, tickets, oldest_wait_s: oldest }) {
  if (!roles.length) return empty('This queue has no roles.');
  if (!roles.some((role) => role.supply_pct)) return empty('Nobody has queued in the last five minutes.');
  const full = 1.15 * Math.max(...roles.flatMap((role) => [role.supply_pct, role.demand_pct]));
  return [
    html('ul.supply', roles.map((role) => bar(role, full, short.includes(role.role)))),
    html('p.verdict', short.length ? html('strong.short', `Short of ${short.join(', ')}.`) : 'No role is short.',
      tickets > 0 && ` Oldest ticket: ${duration(oldest)}.`),
    html('p.legend', html('span', html('i.key.picks'), 'First picks'), html('span', html('i.key.seats'), 'Seats to fill')),
  ];
}

function bar({ role, supply_pct: supply, demand_pct: demand }, full, short) {
  const along = (pct) => `${((100 * pct) / full).toFixed(1)}%`;
  return html(short ? 'li.short' : 'li',
    html('span.role', role),
    svg('svg', { height: 18, role: 'img', 'aria-label': `${percent(supply)} of first picks for ${percent(demand)} of seats` },
      svg('rect.track', { y: 4, width: '100%', height: 10, rx: 3 }),
      svg('rect.picks', { y: 4, width: along(supply), height: 10, rx: 3 }),
      svg('rect.seats', { x: along(demand), width: 2, height: 18 })),
    html('span', percent(supply)));
}
