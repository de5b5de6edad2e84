// The MMR × latency plane of one region: ticket density, under the bands' borders.

import { $, empty, heading, html, show, svg } from './dom.js';
import { count } from './format.js';

const HEIGHT = 196;
const MARGIN = { left: 48, right: 16, top: 8, bottom: 22 };
// The axes cover what so many refreshes have seen, so that they do not jump with each outlier.
const STEADY_REFRESHES = 20;

let seen = { key: '', corners: [] };

// showPlane also marks a ticket, if it is searching in this region.
export function showPlane(region, absence, ticket) {
  const title = region?.plane.sites ? 'MMR × nearest site' : 'MMR × latency';
  if (!region) return show($('#plane'), heading(title), empty(absence));
  const { plane } = region;
  if (!plane.cells?.length) return show($('#plane'), heading(title, region.label), empty('Nobody is waiting here.'));
  const head = heading(title, `${region.label} · ${count(region.tickets, 'ticket')} in ${count(plane.bands, 'band')} · ${plane.layout} layout`);
  const here = ticket?.state === 'searching' && ticket.queue === region.queue && ticket.region === region.name;
  const most = Math.max(...plane.cells.map((cell) => cell.tickets));
  const frame = frameOf(region, $('#plane header')?.clientWidth || 480);
  const label = `${count(region.tickets, 'ticket')} by ${title}, with up to ${most} in a cell`;
  show($('#plane'), head,
    svg('svg.plane', { viewBox: `0 0 ${frame.width} ${HEIGHT}`, role: 'img', 'aria-label': label },
      grid(plane, frame), plane.cells.map((cell) => square(cell, plane, frame, most)), borders(plane, frame), here && marker(ticket, plane, frame)),
    html('p.legend', html('span', html('i.key.density'), `Tickets, up to ${most} a cell`), html('span', html('i.key.border'), 'Band border'),
      here && html('span', html('i.key.marker'), 'This ticket')));
}

// frameOf maps columns and rows to pixels.
function frameOf({ queue, name, plane }, width) {
  const key = JSON.stringify([queue, name, plane.cell_mmr, plane.cell_latency_ms]);
  const corners = [...(seen.key === key ? seen.corners : []), plane.cells[0], plane.cells.at(-1)].slice(-2 * STEADY_REFRESHES);
  seen = { key, corners };
  const span = (values, least) => [Math.min(...values), Math.max(Math.max(...values) + 1, Math.min(...values) + least)];
  const [left, right] = span(corners.map((cell) => cell.column), 8);
  const [bottom, top] = span(corners.map((cell) => cell.row), 3);
  const indent = Math.min(width / 3, Math.max(MARGIN.left, ...(plane.sites ?? []).map((site) => 10 + 6.5 * site.length)));
  const cellWidth = (width - indent - MARGIN.right) / (right - left);
  const cellHeight = (HEIGHT - MARGIN.top - MARGIN.bottom) / (top - bottom);
  return {
    width, left, right, bottom, top, cellWidth, cellHeight,
    x: (column) => Math.round(indent + (column - left) * cellWidth),
    y: (row) => Math.round(MARGIN.top + (top - row) * cellHeight),
  };
}

const multiples = (step, from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i).filter((n) => n % step === 0);

function grid(plane, { left, right, bottom, top, cellWidth, cellHeight, x, y }) {
  const label = (n) => String(Number(n.toFixed(1)));
  const rowLabel = (row, text) => svg('text', { x: x(left) - 7, y: y(row) + 4, 'text-anchor': 'end' }, text);
  return svg('g',
    svg('rect.ground', { x: x(left), y: y(top), width: x(right) - x(left), height: y(bottom) - y(top) }),
    multiples(Math.ceil(52 / cellWidth), left, right).map((column) =>
      svg('text', { x: x(column), y: HEIGHT - 5, 'text-anchor': 'middle' }, label(column * plane.cell_mmr))),
    multiples(Math.ceil((plane.sites ? 11 : 24) / cellHeight), bottom, top).map((row) => (plane.sites
      ? rowLabel(row + 0.5, plane.sites[row]) : rowLabel(row, `${label(row * plane.cell_latency_ms)} ms`))));
}

function square({ column, row, band, tickets }, plane, { x, y, cellWidth, cellHeight }, most) {
  if (!tickets) return undefined;
  const range = (n, size) => `${n * size}–${(n + 1) * size}`;
  const strength = 0.12 + (0.88 * tickets) / most;
  const [width, height] = [x(column + 1) - x(column), y(row) - y(row + 1)];
  return svg('g',
    svg('title', `${count(tickets, 'ticket')} at ${range(column, plane.cell_mmr)} MMR and ${plane.sites?.[row] ?? `${range(row, plane.cell_latency_ms)} ms`}, band ${band}`),
    svg('rect.cell', { x: x(column), y: y(row + 1), width, height, 'fill-opacity': strength.toFixed(2) }),
    cellWidth > 8 * (String(most).length + 0.5) && cellHeight > 14 &&
      svg(strength > 0.7 ? 'text.count.inverse' : 'text.count', { x: x(column + 0.5), y: y(row + 0.5) + 4 }, tickets));
}

// borders outlines each band that has tickets, as far as the service has described it.
function borders({ cells }, { x, y }) {
  const bands = new Map(cells.map(({ column, row, band }) => [`${column},${row}`, band]));
  const occupied = new Set(cells.filter((cell) => cell.tickets).map((cell) => cell.band));
  const strokes = cells.filter((cell) => occupied.has(cell.band)).flatMap(({ column, row, band }) => {
    const differs = (right, up) => bands.get(`${column + right},${row + up}`) !== band;
    return [
      differs(-1, 0) ? `M${x(column)} ${y(row)}V${y(row + 1)}` : '',
      differs(1, 0) ? `M${x(column + 1)} ${y(row)}V${y(row + 1)}` : '',
      differs(0, -1) ? `M${x(column)} ${y(row)}H${x(column + 1)}` : '',
      differs(0, 1) ? `M${x(column)} ${y(row + 1)}H${x(column + 1)}` : '',
    ];
  });
  return svg('path.border', { d: strokes.join('') });
}

function marker({ players }, plane, { x, y }) {
  const mean = (field) => players.reduce((sum, player) => sum + player[field], 0) / players.length;
  const ping = (site) => Math.max(...players.map((player) => player.pings?.[site] ?? Infinity));
  const pings = plane.sites?.map((names) => Math.min(...names.split(', ').map(ping)));
  const row = pings ? pings.indexOf(Math.min(...pings)) + 0.5 : mean('latency_ms') / plane.cell_latency_ms;
  return svg('circle.marker', { cx: x(mean('mmr') / plane.cell_mmr), cy: y(row), r: 6 });
}
