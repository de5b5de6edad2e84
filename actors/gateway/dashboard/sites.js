// Where a region's matches are played, in a queue with sites.

import { $, html } from './dom.js';
import { count, ping, whole } from './format.js';
import { empty, panel, row, table, tag } from './parts.js';

const TITLES = ['Site', 'Searching nearby', 'Matches', 'Usual ping', 'Servers'];

export function showSites(queue, region) {
  panel($('#sites'), 'Game server sites', region?.label, region && queue.allowed_sites && body(region));
}

function body({ sites }) {
  if (!sites?.length) return empty('No site is in use.');
  return table(TITLES, sites.map((site) => row(site.name,
    html('bdi', site.name),
    whole(site.tickets),
    whole(site.matches),
    site.matches > 0 ? ping(site.ping_ms) : '–',
    servers(site))));
}

function servers({ failing, placing_players: waiting }) {
  if (!failing) return 'ok';
  return [tag('bad', 'failing'), waiting > 0 && html('small.note', `${count(waiting, 'player')} waiting`)];
}
