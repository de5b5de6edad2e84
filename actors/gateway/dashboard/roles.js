// Each role's supply against its demand, in one region.

import { $, empty, html, panel, svg } from './dom.js';
import { percent } from './format.js';

export function showRoles(queue, region) {
  panel($('#roles'), 'Role supply', region?.label, region && queue.roles.length > 0 && body(region));
}

function body({ roles, short_roles: short }) {
  if (!roles.some((role) => role.supply_pct)) return empty('Nobody has queued in the last five minutes.');
  const full = 1.15 * Math.max(...roles.flatMap((role) => [role.supply_pct, role.demand_pct]));
  return [
    html('ul.supply', roles.map((role) => bar(role, full, short.includes(role.role)))),
    html('p.verdict', short.length ? html('strong.short', `Short of ${short.join(', ')}.`) : 'No role is short.'),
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
