// Sends the ticket that the form holds, and then looks it up.

import * as api from './api.js';
import { $ } from './dom.js';
import { guestName } from './form.js';
import { clear, tell } from './notice.js';
import { go } from './place.js';
import { capitalised } from './words.js';

const form = $('#enqueue');

// The same ticket sent again so soon after its answer is a double click.
const DOUBLE_CLICK_MS = 1500;
const LABELS = {
  queue: 'Queue',
  queues: 'Queues',
  region: 'Region',
  players: 'Players',
  name: 'Name',
  mmr: 'Rating',
  latency_ms: 'Ping',
  pings: 'Ping',
  primary_role: 'Role',
  secondary_role: 'Second pick',
};

// last is what was sent since the form was last changed, and until when sending again is a repeat.
let last;

// filled maps the inputs that have a data attribute and a value. It is nothing if there are none.
function filled(parent, attribute) {
  const inputs = [...parent.querySelectorAll(`[data-${attribute}]`)].filter((input) => input.value.trim());
  if (inputs.length === 0) return undefined;
  return Object.fromEntries(inputs.map((input) => [input.dataset[attribute], valueOf(input)]));
}

function valueOf({ type, value, valueAsNumber, dataset }) {
  if (type === 'number') return valueAsNumber;
  if ('list' in dataset) return value.split(',').map((item) => item.trim()).filter(Boolean);
  return value;
}

// newID is made up, so that no real player's rating is touched.
const newID = () => `guest-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;

function player(member, i) {
  const given = (name) => member.querySelector(`[name=${name}]`)?.value || undefined;
  return {
    id: newID(),
    name: given('name') ?? guestName(i),
    mmr: form.elements.mmr.valueAsNumber,
    latency_ms: form.elements.latency?.valueAsNumber,
    pings: filled(form, 'site'),
    primary_role: given('primary_role'),
    secondary_role: given('secondary_role'),
    tags: filled(member, 'tag'),
  };
}

function ticket() {
  const fields = new FormData(form);
  const queues = [fields.get('queue'), ...fields.getAll('also')];
  return {
    id: newID(),
    ...(queues.length > 1 ? { queues } : { queue: queues[0] }),
    region: fields.get('region') || fields.get('new_region'),
    players: [...form.querySelectorAll('.member')].map(player),
  };
}

const placeOf = ({ queue, queues, region }) => JSON.stringify([queue, queues, region.trim().toLowerCase()]);

// toSend is the last ticket again after a double click or a lost answer, so that it is queued once.
function toSend() {
  const next = ticket();
  const repeats = last && Date.now() <= last.until && placeOf(next) === placeOf(last.ticket);
  if (!repeats) last = { ticket: next };
  last.until = Infinity;
  return last;
}

// inWords puts the form's labels in place of a refusal's path, such as players[1].tags.level.
function inWords({ field, message }, { players }) {
  if (!field) return capitalised(message);
  const [, number, name, key] = field.match(/^(?:players\[(\d+)\]\.?)?([^.[]*)(?:\[\d+\])?\.?(.*)$/s);
  const isTheirOwn = number && players.length > 1 && !['mmr', 'latency_ms', 'pings'].includes(name);
  const parts = [isTheirOwn && `Player ${Number(number) + 1}`, LABELS[name], key].filter(Boolean);
  return `${parts.join(', ') || 'This ticket'}${message.slice(field.length)}`;
}

form.addEventListener('input', () => {
  last = undefined;
});

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (!form.elements.queue) return; // the fields have not come yet
  const sent = toSend();
  clear($('#enqueue .error'));
  try {
    const { id, queue, region } = await api.createTicket(sent.ticket);
    sent.until = Date.now() + DOUBLE_CLICK_MS;
    go({ queue, region, find: id });
  } catch (error) {
    tell($('#enqueue .error'), error, inWords(error, sent.ticket));
  }
});
