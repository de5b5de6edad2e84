// The fields of the form that queues a ticket. They start from the service's example of a valid one, and keep
// whatever has been typed. The form's queue and region are those of the page.

import * as api from './api.js';
import { $, html, key, show } from './dom.js';
import { merged } from './examples.js';
import { clear, tell } from './notice.js';
import { options } from './parts.js';
import { go, place } from './place.js';
import { capitalised, tagText, words } from './words.js';

const form = $('#enqueue');
const NEW_REGION = '';

const typed = new Map(); // by the id of each field
const others = new Map(); // the examples of each further queue that is ticked

let context, game;
let wantsNewRegion = false;

export function showForm(nextContext, nextGame) {
  form.hidden = !nextContext.queue;
  if (!nextGame?.examples?.length) return;
  const next = { ...nextContext, region: nextContext.region?.name ?? place().region };
  const moved = next.queue.name !== context?.queue.name || next.region !== context.region;
  if (moved) wantsNewRegion = false;
  if (moved || isBetter(nextGame)) game = nextGame; // or the fields would change with every match
  context = next;
  for (const name of others.keys()) {
    if (!furtherQueues().some((queue) => queue.name === name)) others.delete(name);
  }
  redraw();
}

const isBetter = (next) => next.rules_version !== game.rules_version || (game.made_up_tags && !next.made_up_tags);

const furtherQueues = () => context.queues.filter((queue) => queue !== context.queue && !queue.closed);

const ticked = () => [context.queue, ...context.queues.filter(({ name }) => others.has(name))];

function redraw() {
  const examples = merged([game.examples, ...others.values()]);
  const sizes = examples.map(({ players }) => players.length);
  const { players } = examples[sizes.indexOf(Number(typed.get('size')))] ?? examples[0];
  const roles = [...new Set(ticked().flatMap((queue) => queue.roles))];
  const needsLatency = ticked().some((queue) => !queue.allowed_sites);
  const madeUp = game.made_up_tags && players[0].tags;
  show($('#fields'),
    placeFields(),
    queueBoxes(),
    html('div.fields', key('ticket'),
      input('Rating', 'mmr', players[0].mmr, { name: 'mmr', min: 0, max: 5000, required: true }),
      needsLatency && input('Ping, ms', 'latency', players[0].latency_ms, { name: 'latency', min: 0, required: true }),
      sizes.length > 1 && select('Players', 'size', sizes, sizes[0], { name: 'size' })),
    html('div.fields', key('pings'), Object.entries(players[0].pings ?? {}).map(pingField)),
    players.map((player, i) => member(player, i, roles)),
    madeUp && html('p.note', 'Nobody has queued here lately, so the values above are made up. Give your game’s own.'),
    context.queue.closed && html('p.warning', 'This queue is closed, and takes no new tickets.'));
  followPlace();
}

// input is a text or a number, as its usual value is.
function input(label, id, usual, attributes) {
  const kind = typeof usual === 'number' ? { type: 'number', step: 'any' } : { type: 'text' };
  const value = typed.get(id) ?? tagText(usual);
  const field = html('input', { ...kind, value, autocomplete: 'off', 'data-id': id, ...attributes });
  return html('label', key(id, kind.type), label, field);
}

function select(label, id, choices, usual, attributes) {
  const isChoice = choices.some((choice) => String([choice].flat()[0]) === typed.get(id));
  const field = html('select', { 'data-id': id, ...attributes }, options(choices, isChoice ? typed.get(id) : usual));
  return html('label', key(id, choices), label, field);
}

const pingField = ([site, ms]) => input(`Ping to ${site}`, `ping ${site}`, ms, { 'data-site': site, min: 0 });

export const guestName = (i) => (i > 0 ? `Guest ${i + 1}` : 'Guest');

function member(player, i, roles) {
  const tagField = ([name, value]) => {
    const isList = Array.isArray(value);
    const label = capitalised(words(name)) + (isList ? ', with commas' : '');
    return input(label, `${i} tag ${name}`, value, { 'data-tag': name, 'data-list': isList });
  };
  return html('div.fields.member', { ...key('member', i), role: 'group', 'aria-label': `Player ${i + 1}` },
    input('Name', `${i} name`, '', { name: 'name', maxlength: 128, placeholder: guestName(i) }),
    roles.length > 0 && [
      select('Role', `${i} role`, [...roles, ['fill', 'any']], player.primary_role, { name: 'primary_role' }),
      select('Second pick', `${i} second`, [['', 'none'], ...roles], '', { name: 'secondary_role' }),
    ],
    Object.entries(player.tags ?? {}).map(tagField));
}

function queueBoxes() {
  const box = ({ name }) => html('label.box', key(name),
    html('input', { type: 'checkbox', name: 'also', value: name }),
    html('bdi', name));
  const queues = furtherQueues();
  return queues.length > 0 && html('fieldset', key('also'), html('legend', 'Also search in'), queues.map(box));
}

function knownRegions() {
  const { queue } = context;
  if (queue.allowed_regions.length > 0) return queue.allowed_regions;
  const inUse = queue.regions.map(({ name }) => name);
  return queue.allowed_sites && inUse.length === 0 ? ['GLOBAL'] : inUse;
}

const knownRegion = (wanted = '') => knownRegions().find((name) => name.toLowerCase() === wanted.trim().toLowerCase());

function chosenRegion() {
  if (wantsNewRegion) return NEW_REGION;
  const takesAny = context.queue.allowed_regions.length === 0;
  if (takesAny && context.region) return knownRegion(context.region) ?? NEW_REGION;
  return knownRegion(context.region) ?? knownRegions()[0] ?? NEW_REGION;
}

// placeFields offer a list of regions, so that a slip of the finger makes no new one.
function placeFields() {
  const regions = [...knownRegions()];
  if (context.queue.allowed_regions.length === 0) regions.push([NEW_REGION, 'A new region…']);
  const queues = context.queues.map(({ name }) => name);
  return [
    html('div.fields', key('place'),
      html('label', 'Queue', html('select', { name: 'queue' }, options(queues))),
      html('label', 'Region', html('select', { name: 'region' }, options(regions)))),
    chosenRegion() === NEW_REGION && newRegionField(),
  ];
}

function newRegionField() {
  const usual = wantsNewRegion ? '' : context.region ?? game.examples[0].region;
  const isNew = !knownRegion(typed.get('region') ?? usual);
  return html('div.fields', key('new region'),
    input('Name of the new region', 'region', usual, { name: 'new_region', maxlength: 128, required: true }),
    isNew && html('p.warning', 'Nobody is waiting in a new region, and players of different regions never meet.'));
}

function followPlace() {
  const { queue, region } = form.elements;
  if (queue.value !== context.queue.name) queue.value = context.queue.name;
  if (region.value !== chosenRegion()) region.value = chosenRegion();
}

async function tick(box) {
  others.delete(box.value);
  clear($('#enqueue .error'));
  try {
    const { examples } = box.checked ? await api.game(box.value, context.region) : {};
    if (box.checked && examples) others.set(box.value, examples);
  } catch (error) {
    box.checked = false;
    tell($('#enqueue .error'), error);
  }
  redraw();
}

function chooseRegion(name) {
  wantsNewRegion = name === NEW_REGION;
  if (wantsNewRegion) redraw();
  else go({ region: name });
}

form.addEventListener('input', ({ target }) => {
  if (target.name === 'queue') go({ queue: target.value, region: '' });
  else if (target.name === 'region') chooseRegion(target.value);
  else if (target.name === 'also') tick(target);
  else {
    typed.set(target.dataset.id, target.value);
    redraw();
  }
});

$('#regions').addEventListener('click', ({ target }) => {
  if (target.closest('a')) wantsNewRegion = false; // also on the chosen row, which changes no URL
});
