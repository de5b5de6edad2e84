// The table of every queue and region.

import { $, html, show, svg } from './dom.js';
import { duration, percent, tenths, whole } from './format.js';
import { linkTo } from './place.js';

const TREND_POINTS = 60;

// Each is a title, what it means, and how to write it from a region's recent figures.
const COLUMNS = [
  ['Matches/min', 'Matches formed a minute', (r) => tenths(r.matches_per_minute)],
  ['Wait p50', 'Half of the matched players waited less', (r) => duration(r.wait_p50_s)],
  ['Wait p90', 'Nine in ten waited less', (r) => duration(r.wait_p90_s)],
  ['Wait p99', '99 in 100 waited less', (r) => duration(r.wait_p99_s)],
  ['Team gap', 'Mean difference between the teams’ MMR', (r) => tenths(r.team_gap)],
  ['First pick', 'Players seated in their primary role', (r) => percent(r.primary_pct)],
  ['Autofill', 'Players seated in a role that they did not pick', (r) => percent(r.autofill_pct)],
  ['Duo parity', 'Matches whose teams have parties of the same sizes', (r) => percent(r.even_parties_pct)],
];

// trends holds the latest counts of waiting players, by queue and region.
const trends = new Map();

export function showRegions(queues, chosen) {
  const titles = COLUMNS.map(([title, meaning]) => html('th', { scope: 'col', title: meaning }, title));
  const head = html('tr', html('th', { scope: 'col' }, 'Region'), html('th', { scope: 'col', title: 'Players searching now' }, 'Waiting'), titles);
  const rows = queues.map((queue) => (queue.regions.length ? queue.regions.map((region) => row(queue, region, chosen)) : idleRow(queue)));
  show($('#regions'), html('table', html('thead', head), html('tbody', rows)));
}

const idleRow = (queue) =>
  html('tr', html('th', { scope: 'row' }, queue.name),
    html('td.idle', { colspan: COLUMNS.length + 1 }, 'No tickets yet. Queue one with the form, or POST to /v1/tickets.'));

function row(queue, region, chosen) {
  const current = queue.name === chosen.queue && region.name === chosen.region;
  const link = html('a', { href: linkTo({ queue: queue.name, region: region.name }), 'aria-current': current && 'true' },
    html('bdi', region.name), ' ', html('bdi.note', queue.name));
  return html(current ? 'tr.current' : 'tr',
    html('th', { scope: 'row' }, link, region.node && html('small.note', `on ${region.node}`), region.unreachable && html('small.note', 'unreachable')),
    html('td', { 'data-title': 'Waiting' }, html('span.waiting', trend(queue, region), html('strong', region.unreachable ? '–' : whole(region.players)))),
    COLUMNS.map(([title, , write]) => html('td', { 'data-title': title }, region.recent.matches ? write(region.recent) : '–')));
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
