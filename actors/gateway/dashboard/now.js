// The view of what is happening now: every queue, and the panels of one region.

import * as api from './api.js';
import { showConstraints } from './constraints.js';
import { showForm } from './form.js';
import './enqueue.js';
import { showMatches } from './matches.js';
import { showPlane } from './plane.js';
import { showRegions } from './regions.js';
import { showRoles } from './roles.js';
import { showSites } from './sites.js';

export const TITLE = 'Now';

export async function load({ queue, region }) {
  return queue && api.game(queue.name, region?.unreachable ? '' : region?.name);
}

export function draw(game, context) {
  const { queue, subject } = context;
  const region = game?.region && { ...game.region, queue: queue.name, label: `${queue.name} · ${game.region.name}` };
  const absence = game?.error ?? context.absence ?? 'The machine that runs this region does not answer.';
  showRegions(context);
  showPlane(region, absence, subject);
  showRoles(queue, region);
  showSites(queue, region);
  showConstraints(queue, game, region);
  showMatches(region, absence);
  showForm(context, game);
}
