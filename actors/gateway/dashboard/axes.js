// What every plot has: a frame, and ticks at round numbers.

import { svg } from './dom.js';

const HEIGHT = 190;
const MARGIN = { left: 52, right: 22, top: 22, bottom: 24 };
const CARD_PADDING = 34;

// frameIn maps two ranges, each [least, most], onto a plot as wide as a card.
export function frameIn(card, [left, right], [bottom, top]) {
  const width = Math.max(card.clientWidth - CARD_PADDING, 200);
  const across = (width - MARGIN.left - MARGIN.right) / (right - left);
  const up = (HEIGHT - MARGIN.top - MARGIN.bottom) / (top - bottom);
  return {
    width, left, right, bottom, top,
    x: (value) => Number((MARGIN.left + (value - left) * across).toFixed(1)),
    y: (value) => Number((HEIGHT - MARGIN.bottom - (value - bottom) * up).toFixed(1)),
  };
}

// roundTicks returns a few round, whole numbers that span a range.
export function roundTicks(least, most) {
  const rough = Math.max((most - least) / 5, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  const first = Math.floor(least / step);
  const last = Math.max(Math.ceil(most / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

// plot draws axes with their ticks, each a pair of a value and its text, and then the marks.
export function plot(frame, label, { across, up }, ...marks) {
  const { x, y } = frame;
  return svg('svg.plot', { viewBox: `0 0 ${frame.width} ${HEIGHT}`, role: 'group', 'aria-label': label },
    up.map(([value, text]) => [
      svg('line.grid', { x1: x(frame.left), x2: x(frame.right), y1: y(value), y2: y(value) }),
      svg('text', { x: x(frame.left) - 6, y: y(value) + 4, 'text-anchor': 'end' }, text),
    ]),
    across.map(([value, text]) => svg('text', { x: x(value), y: HEIGHT - 6, 'text-anchor': 'middle' }, text)),
    marks);
}
