// The latest matches of one region.

import { $, empty, heading, html, show } from './dom.js';
import { lineUp } from './lineup.js';

let shown = {};

// beingRead keeps a match from moving away under the pointer or the keyboard's focus.
const beingRead = () => Boolean($('#matches :focus-visible') ?? (matchMedia('(hover: hover)').matches && $('#matches .match:hover')));

export function showMatches(region, absence) {
  const title = 'Recent matches';
  if (!region?.matches.length) {
    shown = {};
    return show($('#matches'), heading(title, region?.label), html('div.card', empty(region ? 'No match of this region is on record.' : absence)));
  }
  const held = beingRead() && shown.queue === region.queue && shown.name === region.name;
  if (!held) shown = region;
  show($('#matches'), heading(title, `${shown.label} · ${held ? 'paused while you read' : 'newest first'}`),
    html('div.line-ups', shown.matches.map((match) => html('div.card', lineUp(match)))));
}
