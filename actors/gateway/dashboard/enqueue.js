// The form that queues a ticket, and then looks it up. It starts from the service's example of a valid one.

import * as api from './api.js';
import { $, html, show } from './dom.js';
import { tagText } from './format.js';
import { tell } from './notice.js';
import { go } from './place.js';

const form = $('#enqueue');
const fields = form.elements;

// The same ticket sent again so soon after its answer is a double click.
const DOUBLE_CLICK_MS = 1500;
const LABELS = { mmr: 'MMR', latency_ms: 'Latency', primary_role: 'Role', secondary_role: 'Second', pings: 'Ping', players: 'Players', region: 'Region', name: 'Name', queue: 'Queue' };

let queue, examples, drawnFor;
let edited = false;
let last; // what was sent last, and until when it stands for a repeat

const options = (values, chosen) => values.map((value) => html('option', { value, selected: value === chosen && 'selected' }, value));

export function showForm(queues, chosen, game, region) {
  show(fields.queue, options(queues.map(({ name }) => name)));
  if (!game?.examples?.length) return;
  queue = chosen;
  const next = { game: JSON.stringify([queue.name, game.rules_version]), region: JSON.stringify([region?.name, region?.matches.length > 0]) };
  const busy = edited || form.contains(document.activeElement);
  show($('#known-regions'), options(queue.allowed_regions.length ? queue.allowed_regions : queue.regions.map(({ name }) => name)));
  if (next.game === drawnFor?.game && (next.region === drawnFor.region || busy)) return;
  [drawnFor, examples, edited] = [next, game.examples, false];
  reset();
}

function reset() {
  const { region, players: [first] } = examples[0];
  fields.queue.value = queue.name;
  fields.region.value = region;
  fields.mmr.value = first.mmr;
  fields.latency.value = first.latency_ms;
  fields.latency.parentElement.hidden = fields.latency.disabled = Boolean(first.pings);
  fields.size.replaceChildren(...options(examples.map(({ players }) => players.length)));
  $('#pings').replaceChildren(...Object.entries(first.pings ?? {}).map(([site, ms]) =>
    html('label', `Ping to ${site}`, html('input', { 'data-site': site, type: 'number', min: 0, step: 'any', value: ms }))));
  $('#members').replaceChildren();
  showMembers();
}

const example = () => examples[fields.size.selectedIndex];

const showMembers = () => show($('#members'), example().players.map(member));

function member(player, i) {
  return html('div.fields.member', { role: 'group', 'aria-label': `Player ${i + 1}` },
    html('label', 'Name', html('input', { name: 'name', maxlength: 128, placeholder: guest(i), autocomplete: 'off' })),
    queue.roles.length > 0 && [
      html('label', 'Role', html('select', { name: 'primary_role' }, options([...queue.roles, 'fill'], player.primary_role))),
      html('label', 'Second', html('select', { name: 'secondary_role' }, html('option', 'none'), options(queue.roles))),
    ],
    Object.entries(player.tags ?? {}).map(([tag, value]) => html('label', Array.isArray(value) ? `${tag}, with commas` : tag,
      html('input', { 'data-tag': tag, type: typeof value === 'number' ? 'number' : 'text', step: 'any', value: tagText(value), autocomplete: 'off' }))));
}

const guest = (i) => (i ? `Guest ${i + 1}` : 'Guest');

// filled maps the inputs that have a data attribute and a value.
const filled = (parent, key, read) =>
  Object.fromEntries([...parent.querySelectorAll(`[data-${key}]`)].filter((input) => input.value.trim()).map((input) => [input.dataset[key], read(input)]));

function ticket() {
  const players = [...$('#members').children].map((row, i) => {
    const [first, second] = row.querySelectorAll('select');
    const { tags, pings } = example().players[i];
    const tag = ({ type, value, valueAsNumber, dataset }) => {
      if (type === 'number') return valueAsNumber;
      return Array.isArray(tags[dataset.tag]) ? value.split(',').filter((item) => item.trim()) : value;
    };
    return {
      name: row.querySelector('input').value || guest(i),
      mmr: fields.mmr.valueAsNumber,
      ...(pings ? { pings: filled($('#pings'), 'site', (input) => input.valueAsNumber) } : { latency_ms: fields.latency.valueAsNumber }),
      primary_role: first?.value,
      secondary_role: second?.selectedIndex > 0 ? second.value : undefined,
      tags: tags && filled(row, 'tag', tag),
    };
  });
  return { queue: queue.name, region: fields.region.value, players };
}

// identify makes up ids, so that no real player's rating is touched, and a repeat is the same ticket.
function identify(request) {
  const text = JSON.stringify(request);
  const newID = () => `guest-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  if (text !== last?.text || Date.now() > last.until) {
    last = { text, ticket: { ...request, id: newID(), players: request.players.map((player) => ({ ...player, id: newID() })) } };
  }
  last.until = Infinity;
  return last;
}

// inWords puts the form's labels in place of a refusal's path, such as players[1].tags.level.
function inWords({ field, message }) {
  if (!field) return message;
  const [, number, name, key] = field.match(/^(?:players\[(\d+)\]\.?)?([^.]*)\.?(.*)$/s);
  const who = number && example().players.length > 1 && !['mmr', 'latency_ms', 'pings'].includes(name) && `Player ${Number(number) + 1}`;
  return `${[who, LABELS[name], key].filter(Boolean).join(', ') || 'This ticket'}${message.slice(field.length)}`;
}

form.addEventListener('input', ({ target }) => {
  if (target === fields.queue) return go({ queue: target.value, region: '' });
  edited ||= target !== fields.size && target.name !== 'name';
  if (target === fields.size) showMembers();
});

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (!examples) return;
  const sent = identify(ticket());
  tell($('#enqueue .error'));
  try {
    const { id, queue: name, region } = await api.createTicket(sent.ticket);
    sent.until = Date.now() + DOUBLE_CLICK_MS;
    go({ queue: name, region, find: id });
  } catch (error) {
    tell($('#enqueue .error'), error, inWords(error));
  }
});
