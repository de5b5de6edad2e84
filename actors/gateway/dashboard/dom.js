// Builds and updates elements. Strings only ever become text nodes and attribute values.

export const $ = (selector) => document.querySelector(selector);

const present = (value) => value !== undefined && value !== null && value !== false && value !== '';

const builder = (namespace) => (selector, ...children) => {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElementNS(namespace, tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries({ class: classes.join(' ') || undefined, ...attributes })) {
    if (present(value) || value === '') element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
};

// html('a.name', {href}, 'text') is <a class="name" href="…">text</a>. The attributes are optional.
export const html = builder('http://www.w3.org/1999/xhtml');
export const svg = builder('http://www.w3.org/2000/svg');

// key is the attribute by which show knows an element again, wherever it has moved among its siblings.
export const key = (...parts) => ({ 'data-key': JSON.stringify(parts) });

const keyOf = (node) => node?.dataset?.key;

// show gives a parent these children by changing only what differs, so that
// focus, selected text and what has been typed outlive a refresh.
export function show(parent, ...children) {
  const wanted = [...html('div', children).childNodes];
  const kept = keepKeyed(parent, wanted);
  wanted.forEach((next, i) => {
    const here = parent.childNodes[i] ?? null;
    const old = keyOf(next) ? kept.get(keyOf(next)) : !keyOf(here) && here;
    if (!old) {
      parent.insertBefore(next, here);
      return;
    }
    if (old !== here) move(old, here);
    update(old, next);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

// keepKeyed removes the children whose keys are no longer wanted, and returns the others that have one.
function keepKeyed(parent, wanted) {
  const keys = new Set(wanted.map(keyOf));
  const kept = new Map();
  for (const child of [...parent.children].filter(keyOf)) {
    if (keys.has(keyOf(child))) kept.set(keyOf(child), child);
    else child.remove();
  }
  return kept;
}

function move(element, before) {
  const focused = document.activeElement;
  before.before(element);
  if (element.contains(focused)) focused.focus({ preventScroll: true });
}

function update(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName) {
    old.replaceWith(next);
    return;
  }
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
