// The form that queues a ticket, and then looks it up.

import * as api from './api.js';
import { $, html, show } from './dom.js';
import { go } from './place.js';

const form = $('#enqueue');
const fields = form.elements;

let queues = [];
let suggestedFor; // the region whose values the form has taken
let edited = false;
let sending = false;

const options = (values) => values.map((value) => html('option', { value }, value));

export function showForm(latest, region) {
  queues = latest;
  show(fields.queue, options(queues.map((queue) => queue.name)));
  if (region && !edited) suggest(region);
  showChoices();
}

// suggest aims the form at the region on show, at the latency where its players are.
function suggest({ queue, name, plane, tickets }) {
  const key = JSON.stringify([queue, name]);
  if (key === suggestedFor || form.contains(document.activeElement)) return;
  fields.queue.value = queue;
  fields.region.value = name;
  if (!tickets) return;
  const row = plane.cells.reduce((sum, cell) => sum + (cell.row + 0.5) * cell.tickets, 0) / tickets;
  fields.latency.value = Math.min(1000, Math.round(row * plane.cell_latency_ms));
  suggestedFor = key;
}

function showChoices() {
  const queue = queues.find(({ name }) => name === fields.queue.value);
  const regions = queue.allowed_regions.length ? queue.allowed_regions : queue.regions.map((region) => region.name);
  const upTo = (n) => Array.from({ length: n }, (_, i) => i + 1);
  show($('#known-regions'), options(regions));
  show(fields.size, options(upTo(queue.max_party)));
  show($('#members'), upTo(Number(fields.size.value)).map((number) => member(number, queue.roles)));
}

function member(number, roles) {
  const first = roles[(number - 1) % roles.length];
  const picks = [...roles, 'fill'].map((role) => html('option', { value: role, selected: role === first && 'selected' }, role));
  return html('div.fields.member', { role: 'group', 'aria-label': `Player ${number}` },
    html('label', 'Name', html('input', { name: 'name', maxlength: 128, placeholder: guest(number), autocomplete: 'off' })),
    roles.length > 0 && [
      html('label', 'Role', html('select', { name: 'primary_role' }, picks)),
      html('label', 'Second', html('select', { name: 'secondary_role' }, html('option', 'none'), options(roles))),
    ]);
}

const guest = (number) => (number === 1 ? 'Guest' : `Guest ${number}`);

// ticket makes up its players' ids, so that no real player's rating is touched.
function ticket() {
  const players = [...$('#members').children].map((row, i) => {
    const [name, first, second] = row.querySelectorAll('input, select');
    return {
      id: `guest-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`,
      name: name.value || guest(i + 1),
      mmr: fields.mmr.valueAsNumber,
      latency_ms: fields.latency.valueAsNumber,
      primary_role: first?.value,
      secondary_role: second?.selectedIndex > 0 ? second.value : undefined,
    };
  });
  return { queue: fields.queue.value, region: fields.region.value, players };
}

form.addEventListener('input', ({ target }) => {
  edited ||= ['queue', 'region', 'latency'].includes(target.name);
  showChoices();
});

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (sending) return;
  sending = true;
  show($('#enqueue .error'));
  try {
    const { id, queue, region } = await api.createTicket(ticket());
    go({ queue, region, find: id });
  } catch (error) {
    show($('#enqueue .error'), error.message);
  }
  sending = false;
});
