// The table of every queue and region.

import { $, html, key, show, svg } from './dom.js';
import { duration, percent, tenths, whole } from './format.js';
import { tag } from './parts.js';
import { linkTo } from './place.js';
import { hasParties, hasRivals, hasRoles } from './shape.js';

const TREND_POINTS = 60;
// A wide screen offers to fold a table of more rows than this.
const LONG_TABLE = 8;

// Each figure is of the last five minutes' matches. One with applies means something only in some queues.
const FIGURES = [
  { title: 'Matches a minute', field: 'matches_per_minute', write: tenths, meaning: 'Less those called off' },
  { title: 'Half waited under', field: 'wait_p50_s', write: duration, meaning: 'Of the players who got a match' },
  { title: '9 in 10 under', field: 'wait_p90_s', write: duration, meaning: 'Nine in ten waited less' },
  { title: '99 in 100 under', field: 'wait_p99_s', write: duration, meaning: '99 in 100 waited less' },
  {
    title: 'Team gap', field: 'team_gap', write: tenths, applies: hasRivals,
    meaning: 'How far the strongest team’s rating is above the weakest’s, on average',
  },
  {
    title: 'Got first pick', field: 'primary_pct', write: percent, applies: hasRoles,
    meaning: 'Players who got the role that they picked first',
  },
  {
    title: 'Got no pick', field: 'autofill_pct', write: percent, applies: hasRoles,
    meaning: 'Players who got a role that they did not pick',
  },
  {
    title: 'Even parties', field: 'even_parties_pct', write: percent, applies: hasParties,
    meaning: 'Matches in which both teams have parties of the same sizes',
  },
];

// Not every game has these stages, so each gets its column once a player has been seen in it.
const STAGES = [
  { title: 'In a ready check', field: 'accepting_players', meaning: 'Players who have been offered a match' },
  { title: 'Waiting for a server', field: 'placing_players', meaning: 'Players whose match has no game server yet' },
];
const stagesSeen = new Set();

const applies = (figure, queue) => figure.applies?.(queue) ?? true;

const phone = matchMedia('(width < 720px)');
const foldButton = $('#fold');

// folded leaves only the chosen row. A phone starts so, or the table would push the panels off its screen.
let folded = phone.matches;
let rowCount = 0;
// trends holds the latest counts of waiting players, by row.
let trends = new Map();

export function showRegions({ queues, ...chosen }) {
  const columns = columnsFor(queues);
  const places = queues.flatMap((queue) => {
    const regions = queue.regions.length > 0 ? queue.regions : [undefined];
    return regions.map((region) => ({ queue, region, id: JSON.stringify([queue.name, region?.name]) }));
  });
  recordTrends(places);
  const rows = places.map((place) => row(place, columns, chosen));
  const hadFocus = $('#regions').contains(document.activeElement);
  show($('#regions'), html('table', html('thead', head(columns)), html('tbody', rows)));
  if (hadFocus && !$('#regions').contains(document.activeElement)) { // its row has gone
    ($('#regions .current a') ?? $('#regions a'))?.focus({ preventScroll: true });
  }
  rowCount = rows.length;
  showFold();
}

function columnsFor(queues) {
  for (const stage of STAGES) {
    if (queues.some((queue) => queue[stage.field] > 0)) stagesSeen.add(stage);
  }
  return {
    stages: STAGES.filter((stage) => stagesSeen.has(stage)),
    figures: FIGURES.filter((figure) => queues.some((queue) => applies(figure, queue))),
  };
}

function showFold() {
  const offered = rowCount > (phone.matches ? 1 : LONG_TABLE) && Boolean($('#regions .current'));
  foldButton.hidden = !offered;
  foldButton.ariaExpanded = String(!folded);
  show(foldButton, folded ? `Show all ${rowCount} rows` : 'Show only the chosen row');
  $('#regions').classList.toggle('folded', offered && folded);
}

function setFolded(wanted) {
  folded = wanted;
  showFold();
}

function head({ stages, figures }) {
  const titles = [
    { title: 'Region' },
    { title: 'Searching', meaning: 'Players who are looking for a match now' },
    { title: 'Longest wait', meaning: 'Of those who are searching now' },
    ...stages,
    ...figures,
  ];
  return html('tr', titles.map(({ title, meaning }) => html('th', { scope: 'col', title: meaning }, title)));
}

function row({ queue, region, id }, columns, chosen) {
  const current = queue === chosen.queue && region === chosen.region;
  const idle = html('td.idle', { colspan: 2 + columns.stages.length + columns.figures.length }, 'No tickets yet.');
  return html(current ? 'tr.current' : 'tr', key(id),
    name(queue, region, current),
    region ? cells({ queue, region, id }, columns) : idle);
}

function name(queue, region, current) {
  const href = linkTo({ queue: queue.name, region: region?.name });
  const text = region ? [html('bdi', region.name), ' ', html('bdi.note', queue.name)] : html('bdi', queue.name);
  return html('th', { scope: 'row' },
    html('a', { href, 'aria-current': current && 'true' }, text),
    html('small.note', region?.node && `on ${region.node} `, queue.closed && tag('warn', 'closed'), flags(region)));
}

function flags(region) {
  return region && [
    region.unreachable && tag('bad', 'unreachable'),
    region.placement_failing && tag('bad', 'no servers'),
    region.recent.aborted > 0 && tag('warn', `${whole(region.recent.aborted)} called off`),
    region.offers > 0 && tag('plain', `${whole(region.offers)} taking joiners`),
  ];
}

function cells({ queue, region, id }, { stages, figures }) {
  const cell = (title, content) => html(content ? 'td' : 'td.none', { 'data-title': title }, content || '–');
  const waiting = html('span.waiting', trend(trends.get(id)), html('strong', whole(region.players)));
  const recent = (figure) => {
    const known = region.recent.matches > 0 && applies(figure, queue);
    return cell(figure.title, known && figure.write(region.recent[figure.field]));
  };
  return [
    cell('Searching', !region.unreachable && waiting),
    cell('Longest wait', region.tickets > 0 && duration(region.oldest_wait_s)),
    stages.map(({ title, field }) => cell(title, !region.unreachable && whole(region[field] ?? 0))),
    figures.map(recent),
  ];
}

function recordTrends(places) {
  const extended = ({ id, region }) => [...(trends.get(id) ?? []), region?.players ?? 0].slice(-TREND_POINTS);
  trends = new Map(places.map((place) => [place.id, extended(place)]));
}

function trend(counts) {
  const most = Math.max(1, ...counts);
  const line = counts.length > 1 ? counts : [...counts, ...counts];
  const points = line.map((n, i) => `${(60 * i) / (line.length - 1)},${17 - (16 * n) / most}`).join(' ');
  return svg('svg.trend', { width: 60, height: 18, 'aria-hidden': 'true' },
    svg('polygon', { points: `0,18 ${points} 60,18` }),
    svg('polyline', { points }));
}

foldButton.addEventListener('click', () => setFolded(!folded));
phone.addEventListener('change', () => setFolded(phone.matches));
$('#regions').addEventListener('click', ({ target }) => {
  if (phone.matches && target.closest('a')) folded = true; // from the next refresh, which has the new row
});
