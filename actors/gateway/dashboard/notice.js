// The error of an action. One that an outage caused goes when the outage does.

import { show } from './dom.js';

// A fault that the page's own reads never met is taken to be over after so long.
const LINGER_MS = 10_000;

const passing = new Map(); // when each element got its error

export function tell(element, error, text = error?.message) {
  show(element, error?.passing ? `${text.replace(/\.$/, '')}. It may not have gone through, and is safe to try again.` : text);
  if (error?.passing) passing.set(element, Date.now());
  else passing.delete(element);
}

export function clearPassing(recovered) {
  for (const [element, at] of passing) {
    if (recovered || Date.now() - at > LINGER_MS) tell(element);
  }
}
