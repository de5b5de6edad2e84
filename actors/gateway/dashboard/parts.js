// The small parts that every panel is built from.

import { html, key, show } from './dom.js';
import { linkTo } from './place.js';
import { stateName } from './words.js';

export const heading = (text, note) => html('header', html('h2', text), html('p.note', note));

// panel fills a card, or hides it if it has no body.
export function panel(card, name, note, body) {
  card.hidden = !body;
  show(card, body && [heading(name, note), body]);
}

export const empty = (text) => html('p.empty', text);

// tag is a small label. Its kind gives its colour.
export const tag = (kind, text, meaning) => html(`span.tag.${kind}`, { title: meaning }, text);

// finder is a link that looks an id up.
export const finder = (id, text = id) => html('a', { href: linkTo({ find: id }) }, html('bdi', text));

// finders lists ids with commas, and is nothing if there are none.
export const finders = (ids = []) => ids.length > 0 && ids.map((id, i) => [i > 0 && ', ', finder(id)]);

// regionLinks name a region in each of some queues, and lead to its panels.
export function regionLinks(queues, region) {
  const link = (queue) => html('a', { href: linkTo({ view: '', queue, region }) }, html('bdi', queue));
  return [queues.map((queue, i) => [i > 0 && ', ', link(queue)]), ' · ', html('bdi', region)];
}

// title heads what a search found.
export function title(kind, id, state) {
  const badge = state && html('span.state', { 'data-state': state, role: 'status' }, stateName(state));
  return html('div.title', html('h3', kind), badge, html('code', id));
}

// table takes the columns' titles, and rows.
export function table(titles, rows) {
  const head = html('tr', titles.map((text) => html('th', { scope: 'col' }, text)));
  return html('table', html('thead', head), html('tbody', rows));
}

// row is one of a table's. The id tells it from the others, and the first cell names it.
export function row(id, name, ...cells) {
  return html('tr', key(id), html('th', { scope: 'row' }, name), cells.map((cell) => html('td', cell)));
}

// scroll holds what may be too wide for its card.
export function scroll(label, ...children) {
  return html('div.scroll', { tabindex: 0, role: 'group', 'aria-label': label }, children);
}

// facts lists [term, value] pairs, leaving out those without a value.
export function facts(...pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  return html('dl.facts', known.map(([term, value]) => html('div', key(term), html('dt', term), html('dd', value))));
}

// legend takes pairs of a mark's class and its meaning.
export function legend(...pairs) {
  const items = pairs.filter(Boolean).map(([mark, meaning]) => html('span', html(`i.key.${mark}`), meaning));
  return html('p.legend', items);
}

// options are a select's. Each choice is a value, or a pair of a value and its text.
export function options(choices, chosen) {
  return choices.map((choice) => {
    const [value, text] = Array.isArray(choice) ? choice : [choice, choice];
    return html('option', { ...key(value), value, selected: String(value) === String(chosen) }, text);
  });
}

// chooser is a select that sets one part of the URL.
export function chooser(label, part, choices, chosen) {
  return html('label', key(part), label, html('select', { 'data-part': part }, options(choices, chosen)));
}

export function queueChooser({ queues, queue }) {
  return chooser('Queue', 'queue', queues.map(({ name }) => name), queue?.name);
}
