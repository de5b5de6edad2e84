// Keeps what the page is looking at in the URL, so that it can be shared and Back works.

// place returns the URL's parts, such as view, queue, region and find. Each may be missing.
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// linkTo is the present place with some changes. An empty value removes its part.
export function linkTo(changes) {
  const parts = Object.entries({ ...place(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts)}`;
}

// settle writes where the page turned out to be, without a step in the history.
export function settle(changes) {
  if (linkTo(changes) !== location.hash) history.replaceState(null, '', linkTo(changes));
}

export function go(changes) {
  location.hash = linkTo(changes);
}
