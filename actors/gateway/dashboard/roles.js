// Each role's supply against its demand, in one region.

import { $, html, svg } from './dom.js';
import { percent } from './format.js';
import { empty, legend, panel } from './parts.js';

export function showRoles(queue, region) {
  panel($('#roles'), 'Roles that players pick', region?.label, region && queue.roles.length > 0 && body(region));
}

function body(region) {
  const { roles, short_roles: short } = region;
  if (!roles.some((role) => role.supply_pct)) return empty('Nobody has queued in the last five minutes.');
  const full = 1.15 * Math.max(...roles.flatMap((role) => [role.supply_pct, role.demand_pct]));
  return [
    html('ul.supply', roles.map((role) => bar(role, full, short.includes(role.role)))),
    html('p.verdict', verdict(region)),
    legend(['picks', 'First picks'], ['seats', 'Seats to fill']),
  ];
}

function verdict({ short_roles: short, too_few_to_tell: tooFew }) {
  const lacking = short.join(', ');
  if (tooFew) return ['Too few players to tell which roles are short.', lacking && ` Those who wait lack ${lacking}.`];
  return lacking ? html('strong.short', `Short of ${lacking}.`) : 'No role is short.';
}

function bar({ role, supply_pct: supply, demand_pct: demand }, full, short) {
  const along = (pct) => `${((100 * pct) / full).toFixed(1)}%`;
  const label = `${percent(supply)} of first picks for ${percent(demand)} of seats`;
  return html(short ? 'li.short' : 'li',
    html('span.role', role),
    svg('svg', { height: 18, role: 'img', 'aria-label': label },
      svg('rect.track', { y: 4, width: '100%', height: 10, rx: 3 }),
      svg('rect.picks', { y: 4, width: along(supply), height: 10, rx: 3 }),
      svg('rect.seats', { x: along(demand), width: 2, height: 18 })),
    html('span', percent(supply)));
}
