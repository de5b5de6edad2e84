// The tickets that search in one region, by rating and by ping or nearest site, under the bands' borders.

import { $, html, key, show } from './dom.js';
import { count } from './format.js';
import { empty, heading, legend } from './parts.js';

const TITLE = 'Who is searching';
const SHADES = 6;
const FEWEST_COLUMNS = 8;
const SIDES = {
  left: { across: -1, down: 0 },
  right: { across: 1, down: 0 },
  up: { across: 0, down: -1 },
  down: { across: 0, down: 1 },
};
// The axes cover what so many refreshes have seen, so that they do not jump with each outlier.
const STEADY_REFRESHES = 20;

let seen = { plane: '', refreshes: [] };

// showPlane also marks a ticket, if it is searching in this region.
export function showPlane(region, absence, ticket) {
  const tickets = region?.plane.cells?.filter((cell) => cell.tickets > 0) ?? [];
  if (tickets.length === 0) {
    show($('#plane'), heading(TITLE, region?.label), empty(region ? 'Nobody is searching here.' : absence));
    return;
  }
  const { plane } = region;
  const axes = `by rating and ${plane.sites ? 'nearest site' : 'ping'}`;
  const most = Math.max(...tickets.map((cell) => cell.tickets));
  const marked = isSearchingIn(region, ticket) && cellOf(ticket, plane);
  show($('#plane'),
    heading(TITLE, `${region.label} · ${count(region.tickets, 'ticket')}, ${axes}`),
    grid(plane, frameOf(region, tickets), most, marked),
    legend(
      ['density', `Tickets, up to ${most} a cell`],
      ['border', 'Bands, which share the work of searching'],
      marked && ['marker', 'This ticket']));
}

function isSearchingIn(region, ticket) {
  if (ticket?.state !== 'searching' || ticket.region !== region.name) return false;
  return (ticket.queues ?? [ticket.queue]).includes(region.queue);
}

// frameOf returns the columns to draw, and the rows from the top. A row that has had no ticket is left out:
// a queue that takes any site has dozens of those.
function frameOf({ label, plane }, tickets) {
  const id = JSON.stringify([label, plane.cell_mmr, plane.cell_latency_ms, plane.sites?.length]);
  const before = seen.plane === id ? seen.refreshes : [];
  const latest = tickets.map(({ column, row }) => ({ column, row, site: plane.sites?.[row] }));
  seen = { plane: id, refreshes: [...before, latest].slice(-STEADY_REFRESHES) };

  const cells = seen.refreshes.flat();
  const used = [...new Set(cells.map((cell) => cell.column))];
  const left = Math.min(...used);
  const width = Math.max(Math.max(...used) + 1 - left, FEWEST_COLUMNS);
  const names = new Map(cells.map(({ row, site }) => [row, site ?? range(row, plane.cell_latency_ms, '\u00a0ms')]));
  const rows = [...names].map(([row, name]) => ({ row, name }));
  const order = plane.sites ? (a, b) => a.name.localeCompare(b.name) : (a, b) => b.row - a.row;
  return { columns: Array.from({ length: width }, (_, i) => left + i), rows: rows.toSorted(order) };
}

const edge = (n, size) => Number((n * size).toFixed(1));
const range = (n, size, unit = '') => `${edge(n, size)}–${edge(n + 1, size)}${unit}`;

function grid(plane, { columns, rows }, most, marked) {
  const cells = new Map(plane.cells.map((cell) => [`${cell.column},${cell.row}`, cell]));
  const at = (column, i) => cells.get(`${column},${rows[i]?.row}`);
  const occupied = new Set(plane.cells.filter((cell) => cell.tickets > 0).map((cell) => cell.band));
  const cellWidth = (0.75 * $('#plane').clientWidth) / columns.length;
  const countsFit = cellWidth > 7 * String(most).length + 4;

  const square = (column, i) => {
    const { band, tickets = 0 } = at(column, i) ?? {};
    const endsAt = (side) => at(column + SIDES[side].across, i + SIDES[side].down)?.band !== band;
    const borders = occupied.has(band) ? Object.keys(SIDES).filter(endsAt) : [];
    const isMarked = marked && marked.column === column && marked.row === rows[i].row;
    const title = `${count(tickets, 'ticket')} rated ${range(column, plane.cell_mmr)}, at ${rows[i].name}`;
    return html(['span.cell', ...borders, ...(isMarked ? ['marker'] : [])].join('.'),
      { 'data-shade': Math.ceil((SHADES * tickets) / most), title: tickets > 0 && title },
      countsFit && tickets > 0 && tickets);
  };
  const strips = rows.map(({ row, name }, i) => html('div', key(row),
    html('bdi.name', name),
    html('span.cells', columns.map((column) => square(column, i)))));
  return html('div.plane', strips, axis(columns, plane, cellWidth));
}

// axis names every so many columns, and none so near the end that its name would stick out.
function axis(columns, plane, cellWidth) {
  const step = Math.ceil(44 / cellWidth);
  const isNamed = (column) => column % step === 0 && column + step / 2 <= columns.at(-1) + 1;
  const names = columns.map((column) => html('span', isNamed(column) && html('span', edge(column, plane.cell_mmr))));
  return html('div.axis', html('span.name', 'Rating'), html('span.cells', names));
}

function cellOf({ players }, plane) {
  const mean = (field) => players.reduce((sum, player) => sum + player[field], 0) / players.length;
  const column = Math.floor(mean('mmr') / plane.cell_mmr);
  if (!plane.sites) return { column, row: Math.floor(mean('latency_ms') / plane.cell_latency_ms) };
  const worstPing = (site) => Math.max(...players.map((player) => player.pings?.[site] ?? Infinity));
  const pings = plane.sites.map((names) => Math.min(...names.split(', ').map(worstPing)));
  return { column, row: pings.indexOf(Math.min(...pings)) };
}
