// The page's views, and the links and selects that move between them.
//
// A view has load, which asks the service for its figures, and draw. One with controls gets a bar for them.

import { $, html, show } from './dom.js';
import * as history from './history.js';
import * as now from './now.js';
import { empty } from './parts.js';
import { go, linkTo, place } from './place.js';
import * as ratings from './ratings.js';
import * as rules from './rules.js';

const VIEWS = new Map([['now', now], ['history', history], ['ratings', ratings], ['rules', rules]]);

const currentName = () => (VIEWS.has(place().view) ? place().view : 'now');

export const currentView = () => VIEWS.get(currentName());

// showView takes the view's own figures, and the context: {queues, queue, region, absence, subject}.
export function showView(figures, context) {
  const name = currentName();
  const view = currentView();
  const problem = name !== 'now' && (figures?.error ?? (!figures && context.absence));
  document.body.dataset.view = name;
  show($('#views'), [...VIEWS].map(([other, { TITLE }]) => link(other, TITLE)));
  for (const other of VIEWS.keys()) $(`#${other}`).hidden = other !== name || Boolean(problem);
  show($('#problem'), problem && empty(problem));
  showControls(view.controls?.(problem ? undefined : figures, context));
  if (!problem) view.draw(figures, context);
}

function link(name, title) {
  const href = linkTo({ view: name === 'now' ? '' : name, from: '', to: '' });
  return html('a', { href, 'aria-current': name === currentName() && 'page' }, title);
}

function showControls(controls) {
  show($('#controls'), controls);
  for (const select of $('#controls').querySelectorAll('select')) {
    const { value } = select.querySelector('[selected]') ?? {}; // one that was used no longer heeds the attribute
    if (select.value !== value) select.value = value;
  }
}

// changeOf is what choosing a value does to the URL.
function changeOf(part, value) {
  if (part === 'queue') return { queue: value, region: '' };
  if (part === 'region') return value ? { region: value, regions: '' } : { regions: 'all' };
  return { [part]: value };
}

$('#controls').addEventListener('change', ({ target }) => go(changeOf(target.dataset.part, target.value)));
