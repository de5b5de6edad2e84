// The error of an action. One that an outage caused goes when the outage does.

import { show } from './dom.js';
import { plain } from './words.js';

// A fault that the page's own reads never met is taken to be over after so long.
const LINGER_MS = 10_000;

const passing = new Map(); // when each element got its error

export function tell(element, error, text = error.message) {
  clear(element);
  if (!error.passing) {
    show(element, plain(text));
    return;
  }
  show(element, `${plain(text).replace(/\.$/, '')}. It may not have gone through, and is safe to try again.`);
  passing.set(element, Date.now());
}

export function clear(element) {
  show(element);
  passing.delete(element);
}

export function clearPassing(recovered) {
  for (const [element, at] of passing) {
    if (recovered || Date.now() - at > LINGER_MS) clear(element);
  }
}
