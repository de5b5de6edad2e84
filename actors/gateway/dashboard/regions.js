// The table of every queue and region.

import { $, html, show, svg } from './dom.js';
import { duration, percent, tenths, whole } from './format.js';
import { linkTo } from './place.js';

const TREND_POINTS = 60;

const rivals = (queue) => queue.teams.length > 1 || queue.teams[0].count > 1;
const hasRoles = (queue) => queue.roles.length > 0;

// Each is a title, what it means, how to write it from a region's recent figures, and the queues in which it means something.
const COLUMNS = [
  ['Matches/min', 'Matches formed a minute, less those that were aborted', (r) => tenths(r.matches_per_minute)],
  ['Wait p50', 'Half of the matched players waited less', (r) => duration(r.wait_p50_s)],
  ['Wait p90', 'Nine in ten waited less', (r) => duration(r.wait_p90_s)],
  ['Wait p99', '99 in 100 waited less', (r) => duration(r.wait_p99_s)],
  ['Team gap', 'Mean difference between the strongest and the weakest team’s MMR', (r) => tenths(r.team_gap), rivals],
  ['First pick', 'Players seated in a role that they picked first', (r) => percent(r.primary_pct), hasRoles],
  ['Autofill', 'Players seated in a role that they did not pick', (r) => percent(r.autofill_pct), hasRoles],
  ['Even parties', 'Matches whose teams have parties of the same sizes', (r) => percent(r.even_parties_pct), (q) => rivals(q) && q.max_party > 1],
];

// trends holds the latest counts of waiting players, by queue and region.
const trends = new Map();

export function showRegions(queues, chosen) {
  const titles = [['Region'], ['Waiting', 'Players searching now'], ['Oldest', 'The longest wait of a ticket that is searching now'], ...COLUMNS];
  const head = html('tr', titles.map(([title, meaning]) => html('th', { scope: 'col', title: meaning }, title)));
  const rows = queues.map((queue) => (queue.regions.length ? queue.regions.map((region) => row(queue, region, chosen)) : idleRow(queue, chosen)));
  show($('#regions'), html('table', html('thead', head), html('tbody', rows)));
  show($('#trouble'), trouble(queues));
}

function trouble(queues) {
  const failing = queues.flatMap((queue) => queue.regions.filter((region) => region.placement_failing).map((region) => {
    const sites = region.sites?.filter((site) => site.failing).map((site) => site.name).join(', ');
    return `${queue.name} · ${region.name}${sites ? ` at ${sites}` : ''}`;
  }));
  return failing.length > 0 && [html('strong', 'Placement is failing: '), `matches get no game server in ${failing.join('; ')}. The service’s log says why.`];
}

function name(queue, region, current) {
  const flag = (text, kind = 'bad') => html(`span.tag.${kind}`, text);
  return html('th', { scope: 'row' },
    html('a', { href: linkTo({ queue: queue.name, region: region?.name }), 'aria-current': current && 'true' },
      region && [html('bdi', region.name), ' '], html(region ? 'bdi.note' : 'bdi', queue.name)),
    html('small.note', region?.node && `on ${region.node} `,
      region?.unreachable && flag('unreachable'), region?.placement_failing && flag('no servers'), queue.closed && flag('closed', 'warn'),
      region?.recent.aborted > 0 && flag(`${whole(region.recent.aborted)} aborted`, 'warn'),
      region?.offers > 0 && flag(`${whole(region.offers)} offering seats`, 'plain')));
}

function idleRow(queue, chosen) {
  const current = queue === chosen.queue;
  return html(current ? 'tr.current' : 'tr', name(queue, undefined, current), html('td.idle', { colspan: COLUMNS.length + 2 }, 'No tickets yet.'));
}

function row(queue, region, chosen) {
  const current = region === chosen.region;
  return html(current ? 'tr.current' : 'tr', name(queue, region, current),
    html('td', { 'data-title': 'Waiting' }, html('span.waiting', trend(queue, region), html('strong', region.unreachable ? '–' : whole(region.players)))),
    html('td', { 'data-title': 'Oldest' }, region.tickets ? duration(region.oldest_wait_s) : '–'),
    COLUMNS.map(([title, , write, applies = () => true]) =>
      html('td', { 'data-title': title }, region.recent.matches && applies(queue) ? write(region.recent) : '–')));
}

function trend(queue, region) {
  const key = JSON.stringify([queue.name, region.name]);
  const counts = [...(trends.get(key) ?? []), region.players].slice(-TREND_POINTS);
  trends.set(key, counts);
  const most = Math.max(1, ...counts);
  const line = counts.length > 1 ? counts : [region.players, region.players];
  const points = line.map((n, i) => `${(60 * i) / (line.length - 1)},${17 - (16 * n) / most}`).join(' ');
  return svg('svg.trend', { width: 60, height: 18, 'aria-hidden': 'true' },
    svg('polygon', { points: `0,18 ${points} 60,18` }), svg('polyline', { points }));
}
