// A plot of a report's rows over time, with the changes of the rules marked.

import { frameIn, plot, roundTicks } from './axes.js';
import { svg } from './dom.js';
import { moment } from './format.js';
import { empty, legend, panel } from './parts.js';
import { linkTo } from './place.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const COLOURS = ['first', 'second', 'third'];
const TICK_HOURS = [1, 2, 3, 6, 12, 24, 48, 7 * 24, 14 * 24, 28 * 24];
const TICK_PIXELS = 64;
const MARK_PIXELS = 26;

// showTimeline draws a chart's lines, each {name, field}, over a period {since, until, stepMs, name}.
// Its axis starts at 0, unless the chart is of chances and asks to zoom in on those near an even one.
export function showTimeline(card, chart, report, period) {
  const values = chart.lines.flatMap(({ field }) => report.rows.map((row) => row[field]).filter(Number.isFinite));
  const body = values.length > 0 ? drawing(card, chart, report, period, values) : empty(chart.absence);
  panel(card, chart.title, chart.note, body);
}

function drawing(card, chart, report, period, values) {
  const ticks = roundTicks(chart.zoom ? Math.min(...values, 50) : 0, Math.max(...values));
  const frame = frameIn(card, [period.since, period.until], [ticks[0], ticks.at(-1)]);
  const axes = { across: timeTicks(frame), up: ticks.map((value) => [value, chart.tick(value)]) };
  const changes = report.rules_changes;
  return [
    plot(frame, chart.title, axes,
      marks(frame, changes),
      chart.lines.map((line, i) => series(frame, chart, line, report.rows, COLOURS[i], period))),
    legend(...chart.lines.map(({ name }, i) => [COLOURS[i], name]), changes.length > 0 && ['change', 'New rules']),
  ];
}

// timeTicks fall on the reader's own hours and midnights.
function timeTicks({ left, right, x }) {
  const hours = TICK_HOURS.find((step) => x(left + step * HOUR_MS) - x(left) >= TICK_PIXELS) ?? TICK_HOURS.at(-1);
  const ticks = [];
  const time = new Date(left);
  for (time.setHours(0, 0, 0, 0); time <= right; time.setHours(time.getHours() + hours)) {
    if (time >= left) ticks.push([Number(time), tickText(time)]);
  }
  return ticks;
}

function tickText(time) {
  if (time.getHours() === 0) return time.toLocaleDateString([], { day: 'numeric', month: 'short' });
  return time.toLocaleTimeString([], { timeStyle: 'short', hourCycle: 'h23' });
}

// series breaks its line where a period has no figure, so that a quiet night does not look like a busy one.
function series({ x, y }, chart, { name, field }, rows, colour, period) {
  const points = rows.filter((row) => Number.isFinite(row[field])).map((row) => {
    const start = Date.parse(row.start);
    return { start, x: x(start + period.stepMs / 2), y: y(row[field]), value: row[field] };
  });
  const follows = (i) => points[i].start - points[i - 1]?.start === period.stepMs;
  const path = points.map((point, i) => `${follows(i) ? 'L' : 'M'}${point.x} ${point.y}`).join('');
  const radius = x(period.since + period.stepMs) - x(period.since) > 8 ? 2.5 : 1.5;
  const dot = (point) => svg(`circle.dot.${colour}`, { cx: point.x, cy: point.y, r: radius },
    svg('title', `${period.name(point.start)} · ${name}: ${chart.write(point.value)}`));
  return svg('g', { 'data-field': field }, svg(`path.line.${colour}`, { d: path }), points.map(dot));
}

// marks lead to what each version changed. Of those that crowd together, only the last has its number.
function marks({ x, y, top, bottom }, changes) {
  const at = changes.map((change) => x(Date.parse(change.at)));
  return changes.map(({ version, at: time }, i) => {
    const crowded = at[i + 1] - at[i] < MARK_PIXELS;
    return svg('a.change', { href: linkTo({ view: 'rules', from: '', to: version }) },
      svg('title', `Version ${version} of the rules, from ${moment(time)}`),
      svg('line', { x1: at[i], x2: at[i], y1: y(top) - 4, y2: y(bottom) }),
      !crowded && svg('text', { x: at[i], y: y(top) - 8, 'text-anchor': 'middle' }, `v${version}`));
  });
}
