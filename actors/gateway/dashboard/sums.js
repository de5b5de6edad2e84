// A report's figures as numbers: in all, by version of the rules, and by period.

import { $, html } from './dom.js';
import { duration, moment, percent, tenths, whole } from './format.js';
import { empty, panel, row, scroll, table } from './parts.js';
import { linkTo } from './place.js';
import { hasRivals, hasRoles } from './shape.js';

const FIGURES = [
  { title: 'Tickets', field: 'tickets', write: whole },
  { title: 'Cancelled', field: 'cancelled', write: whole },
  { title: 'Timed out', field: 'timed_out', write: whole },
  { title: 'Matches', field: 'matches', write: whole },
  { title: 'Called off', field: 'aborted', write: whole },
  { title: 'Half waited under', field: 'wait_p50_s', write: duration },
  { title: '9 in 10 under', field: 'wait_p90_s', write: duration },
  { title: 'Best player to worst', field: 'mmr_spread', write: tenths },
  { title: 'Team gap', field: 'team_gap', write: tenths, applies: hasRivals },
  { title: 'Got first pick', field: 'primary_pct', write: percent, applies: hasRoles },
];

const figuresOf = (queue) => FIGURES.filter((figure) => figure.applies?.(queue) ?? true);

const written = ({ field, write }, sums) => (Number.isFinite(sums[field]) ? write(sums[field]) : '–');

export function showSummary(total, note, queue) {
  const item = (figure) => html('div', html('dt', figure.title), html('dd', written(figure, total)));
  const body = total.start ? html('dl.totals', figuresOf(queue).map(item)) : empty('Nothing happened in this time.');
  panel($('#summary'), 'In all', note, body);
}

// sumsTable has the newest row first.
function sumsTable(title, rows, queue, name) {
  const figures = figuresOf(queue);
  const line = (sums) => {
    const cells = figures.map((figure) => written(figure, sums));
    return row([sums.start, sums.rules_version], name(sums), ...cells);
  };
  return scroll(title, table([title, ...figures.map((figure) => figure.title)], rows.toReversed().map(line)));
}

export function showVersions(rows, queue) {
  const name = ({ rules_version: version, start }) => [
    html('a', { href: linkTo({ view: 'rules', from: '', to: version }) }, `Version ${version}`),
    html('small.note', `from ${moment(start)}`),
  ];
  const note = 'Traffic differs by hour and day too, so compare long stretches';
  panel($('#by-version'), 'By version of the rules', note, rows.length > 0 && sumsTable('Rules', rows, queue, name));
}

export function showPeriods(rows, period, queue) {
  const name = ({ start }) => period.name(start);
  panel($('#by-period'), period.title, undefined, rows.length > 0 && sumsTable('From', rows, queue, name));
}
