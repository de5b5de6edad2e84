// Why a ticket is still searching, in each of its queues.

import { html, key } from './dom.js';
import { count, duration, ping, whole } from './format.js';
import { facts } from './parts.js';
import { plain, ruleName } from './words.js';

// FLAWS are the parts of a line-up's cost.
const FLAWS = {
  mmr: 'ratings far apart',
  latency: 'poor or unlike pings',
  roles: 'players off their role',
  parties: 'parties against smaller ones',
  team_gap: 'one team much stronger',
  lanes: 'unequal direct opponents',
  constraints: 'preferences not met',
  open_seats: 'empty seats',
};

export function why(explanation) {
  const each = explanation.queues ?? [explanation];
  return each.map((one) => html('div.why', key('why', one.queue),
    one.queue && html('h4', 'In ', html('bdi', one.queue)),
    html('p', plain(one.summary)),
    details(one)));
}

function details(explanation) {
  const { sites, unfilled_seats: unfilled } = explanation;
  const lag = sites ? '' : ` and ${ping(explanation.latency_window)} of ping`;
  return facts(
    ['Looking for', `players within ${whole(explanation.mmr_window)} points of rating${lag}`],
    ['Could play at', sites?.filter((site) => site.open && !site.failing).map(({ site }) => site).join(', ')],
    ['Could meet', count(explanation.in_reach, 'waiting ticket')],
    ['Cannot meet', ruledOut(explanation)],
    ['Still needs', seatsByRole(unfilled)],
    ['Best so far', worstFlaw(explanation.best)]);
}

// seatsByRole takes a role for each seat that nobody in reach picked.
function seatsByRole(roles) {
  const seats = Map.groupBy(roles ?? [], (role) => role);
  return [...seats].map(([role, { length }]) => `${length}\u00a0${role}`).join(', ');
}

function ruledOut({ shut_out_by_mmr: byRating, shut_out_by_latency: byPing, rules = [] }) {
  const byRule = ({ rule, shut_out: tickets, relaxes_in_s: relaxes }) => {
    const easing = relaxes ? `, which eases in ${duration(relaxes)}` : '';
    return [tickets, `because of “${ruleName(rule)}”${easing}`];
  };
  const causes = [[byRating, 'too far in rating'], [byPing, 'too far in ping'], ...rules.map(byRule)];
  return causes.filter(([tickets]) => tickets > 0).map(([tickets, cause]) => `${whole(tickets)} ${cause}`).join('; ');
}

function worstFlaw(best) {
  const cost = (part) => best?.cost[part] ?? 0;
  const [worst] = Object.keys(FLAWS).toSorted((a, b) => cost(b) - cost(a));
  return cost(worst) > 0 && `has ${FLAWS[worst]}`;
}
