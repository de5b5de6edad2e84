// The view of a queue's past: waits, quality and calibration, by the hour or the day, and by version of the rules.

import * as api from './api.js';
import { showCalibration } from './calibration.js';
import { $ } from './dom.js';
import { duration, moment, percent, short, tenths, whole } from './format.js';
import { chooser, queueChooser } from './parts.js';
import { place } from './place.js';
import { recent } from './recent.js';
import { hasRivals, hasRoles } from './shape.js';
import { showPeriods, showSummary, showVersions } from './sums.js';
import { DAY_MS, HOUR_MS, showTimeline } from './timeline.js';

export const TITLE = 'History';

const utcDay = (time) => new Date(time).toLocaleDateString([], { dateStyle: 'medium', timeZone: 'UTC' });

const HOURLY = { by: 'hour', stepMs: HOUR_MS, name: moment, title: 'Hour by hour', unit: 'an hour' };
const DAILY = { by: 'day', stepMs: DAY_MS, name: utcDay, title: 'Day by day, in UTC', unit: 'a day' };
const SPANS = [
  { days: 1, label: 'The last 24 hours', ...HOURLY },
  { days: 7, label: 'The last 7 days', ...HOURLY },
  { days: 30, label: 'The last 30 days', ...DAILY },
  { days: 90, label: 'The last 90 days', ...DAILY },
];

const NO_MATCH = 'No match was played in this time.';
const inSeconds = (seconds) => `${whole(seconds)} s`;

const CHARTS = [
  {
    card: '#waits', title: 'Waits', note: 'Of the players who got a match', absence: NO_MATCH,
    write: duration, tick: inSeconds,
    lines: [{ name: 'Half waited under', field: 'wait_p50_s' }, { name: '9 in 10 under', field: 'wait_p90_s' }],
  },
  {
    card: '#traffic', title: 'Tickets', absence: 'Nobody queued in this time.', write: whole, tick: short,
    lines: [
      { name: 'Queued', field: 'tickets' },
      { name: 'Timed out', field: 'timed_out' },
      { name: 'Cancelled', field: 'cancelled' },
    ],
  },
  {
    card: '#quality', title: 'Quality of matches', note: 'In points of rating; lower is closer', absence: NO_MATCH,
    write: tenths, tick: whole,
    lines: [
      { name: 'From best player to worst', field: 'mmr_spread' },
      { name: 'Between the teams', field: 'team_gap', applies: hasRivals },
    ],
  },
  {
    card: '#fit', title: 'Roles', note: 'Of the players who got a match', absence: NO_MATCH, applies: hasRoles,
    write: percent, tick: percent,
    lines: [{ name: 'Got first pick', field: 'primary_pct' }, { name: 'Got no pick', field: 'autofill_pct' }],
  },
  {
    card: '#favourites', title: 'Favourites', note: 'How often the stronger side won', applies: hasRivals,
    absence: 'No match with a favourite has a result.', write: percent, tick: percent, zoom: true,
    lines: [{ name: 'Won', field: 'favourite_won_pct' }, { name: 'Should have won', field: 'favourite_expected_pct' }],
  },
];

const chosenSpan = () => SPANS.find(({ days }) => String(days) === place().days) ?? SPANS[0];

// chosenRegion is nothing for all regions. It may be one that is no longer in use.
const chosenRegion = (region) => (place().regions === 'all' ? undefined : region?.name ?? place().region);

const reports = recent(async (queue, region, days) => {
  const span = SPANS.find((one) => one.days === days);
  const until = span.stepMs * Math.ceil(Date.now() / span.stepMs);
  const period = { ...span, since: until - days * DAY_MS, until };
  const ask = (by) => api.report({ queue, region, by, since: new Date(period.since).toISOString() });
  const [report, versions] = await Promise.all([ask(span.by), ask('rules_version')]);
  return { report, versions, period, label: `${queue} · ${region ?? 'all regions'}` };
}, 10_000);

export const load = async ({ queue, region }) => queue && reports(queue.name, chosenRegion(region), chosenSpan().days);

export function controls(_, context) {
  const region = chosenRegion(context.region);
  const inUse = context.queue?.regions.map(({ name }) => name) ?? [];
  const names = new Set([...inUse, ...(context.queue?.allowed_regions ?? []), region].filter(Boolean));
  return [
    queueChooser(context),
    chooser('Region', 'region', [['', 'All regions'], ...names], region ?? ''),
    chooser('Time', 'days', SPANS.map(({ days, label }) => [days, label]), chosenSpan().days),
  ];
}

export function draw({ report, versions, period, label }, { queue }) {
  const applies = (part) => part.applies?.(queue) ?? true;
  for (const chart of CHARTS) $(chart.card).hidden = !applies(chart); // first, since plots take their cards' widths
  showSummary(report.total, `${label} · ${period.label.toLowerCase()}`, queue);
  showCalibration($('#calibration'), undefined, hasRivals(queue) ? report.calibration.map(asBin) : undefined);
  for (const chart of CHARTS.filter(applies)) {
    const note = chart.note ?? `How many ${period.unit}`;
    showTimeline($(chart.card), { ...chart, note, lines: chart.lines.filter(applies) }, report, period);
  }
  showVersions(versions.rows, queue);
  showPeriods(report.rows, period, queue);
}

const asBin = (bin) => ({ results: bin.results, expected: bin.favourite_expected_pct, won: bin.favourite_won_pct });
