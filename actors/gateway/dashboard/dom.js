// Builds and updates elements. Strings only ever become text nodes and attribute values.

export const $ = (selector) => document.querySelector(selector);

const present = (value) => value !== undefined && value !== null && value !== false && value !== '';

const builder = (namespace) => (selector, ...children) => {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElementNS(namespace, tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries({ class: classes.join(' '), ...attributes })) {
    if (present(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
};

// html('a.name', {href}, 'text') is <a class="name" href="…">text</a>. The attributes are optional.
export const html = builder('http://www.w3.org/1999/xhtml');
export const svg = builder('http://www.w3.org/2000/svg');

// show gives a parent these children by changing only what differs, so that
// focus, selected text and what has been typed outlive a refresh.
export function show(parent, ...children) {
  const wanted = html('div', children).childNodes;
  const count = wanted.length;
  [...wanted].forEach((next, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName) old.replaceWith(next);
    else if (!old.isEqualNode(next)) update(old, next);
  });
  while (parent.childNodes.length > count) parent.lastChild.remove();
}

function update(old, next) {
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = next.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  show(old, ...next.childNodes);
}

export const heading = (title, note) => html('header', html('h2', title), html('p.note', note));

// panel fills a card, or hides it if it has no body.
export function panel(card, title, note, body) {
  card.hidden = !body;
  show(card, body && [heading(title, note), body]);
}

// table takes the columns' titles and rows of cells. The first cell names its row.
export const table = (titles, rows) =>
  html('table', html('thead', html('tr', titles.map((title) => html('th', { scope: 'col' }, title)))),
    html('tbody', rows.map(([name, ...cells]) => html('tr', html('th', { scope: 'row' }, name), cells.map((cell) => html('td', cell))))));

export const empty = (text) => html('p.empty', text);

// facts lists [term, value] pairs, leaving out those without a value.
export const facts = (...pairs) =>
  html('dl.facts', pairs.filter(([, value]) => present(value)).map(([term, value]) => html('div', html('dt', term), html('dd', value))));
