// The latest matches of one region.

import { $, html, key, show } from './dom.js';
import { lineUp } from './lineup.js';
import { empty, heading } from './parts.js';

const TITLE = 'Recent matches';

let shown = {};

// beingRead keeps a match from moving away under the pointer or the keyboard's focus.
function beingRead() {
  const pointedAt = matchMedia('(hover: hover)').matches && $('#matches .match:hover');
  return Boolean(pointedAt || $('#matches :focus-visible'));
}

export function showMatches(region, absence) {
  if (!region?.matches.length) {
    shown = {};
    const why = region ? 'No match of this region is on record.' : absence;
    show($('#matches'), heading(TITLE, region?.label), html('div.card', empty(why)));
    return;
  }
  const held = beingRead() && shown.label === region.label;
  if (!held) shown = region;
  show($('#matches'),
    heading(TITLE, `${shown.label} · ${held ? 'paused while you read' : 'newest first'}`),
    html('div.line-ups', shown.matches.map((match) => html('div.card', key(match.id), lineUp(match)))));
}
