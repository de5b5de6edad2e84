// How often favourites won, against the chances that they were given.

import { frameIn, plot } from './axes.js';
import { html, svg } from './dom.js';
import { count, percent } from './format.js';
import { empty, legend, panel } from './parts.js';

const TITLE = 'Do the chances come true?';

const ticks = (...values) => values.map((value) => [value, percent(value)]);

// showCalibration takes bins of {results, expected, won}, the last two in percent. Without any it hides the card.
export function showCalibration(card, note, bins) {
  card.hidden = !bins; // now, since the plot takes the card's width
  const filled = bins?.filter((bin) => bin.results > 0);
  const body = filled && (filled.length > 0 ? drawing(card, filled) : empty('No match with a favourite has a result.'));
  panel(card, TITLE, note, body);
}

// chanceTicks start at an even chance if they can. Among three teams or more, a favourite may have less.
function chanceTicks(bins) {
  return bins.some((bin) => bin.expected < 50) ? [0, 25, 50, 75, 100] : [50, 60, 70, 80, 90, 100];
}

function drawing(card, bins) {
  const across = chanceTicks(bins);
  const [least] = across;
  const frame = frameIn(card, [least, 100], [0, 100]);
  const { x, y } = frame;
  const most = Math.max(...bins.map((bin) => bin.results));
  const dot = ({ results, expected, won }) => svg('circle.dot.first',
    { cx: x(expected), cy: y(won), r: (2.5 + 5 * Math.sqrt(results / most)).toFixed(1) },
    svg('title', `Given ${percent(expected)}, favourites won ${percent(won)} of ${count(results, 'time')}`));
  return [
    plot(frame, TITLE, { across: ticks(...across), up: ticks(0, 25, 50, 75, 100) },
      svg('line.ideal', { x1: x(least), y1: y(least), x2: x(100), y2: y(100) }),
      bins.map(dot)),
    html('p.note', 'Across is the chance that the favourite was given, and up is how often they won. ',
      'A small dot rests on few games, and may stray by luck.'),
    legend(['dot', 'Favourites'], ['ideal', 'Where true chances lie']),
  ];
}
