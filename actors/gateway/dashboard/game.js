// The panels that only some queues have: sites, constraints and a leaderboard. And the rules.

import { $, empty, html, panel, table } from './dom.js';
import { count, duration, mmr, whole } from './format.js';
import { linkTo } from './place.js';

const FIRST_IN_LINE = 32; // the tickets that the service counts rules for

const scroll = (label, ...children) => html('div.scroll', { tabindex: 0, role: 'group', 'aria-label': label }, children);

export function showSites(queue, region) {
  const rows = region?.sites?.map((site) => [
    html('bdi', site.name), whole(site.tickets), whole(site.matches), site.matches ? `${whole(site.ping_ms)}\u00a0ms` : '–',
    site.failing ? html('span.tag.bad', 'failing') : 'ok',
  ]);
  panel($('#sites'), 'Sites', region?.label, region && queue.allowed_sites &&
    (rows?.length ? scroll('Sites', table(['Site', 'Nearest for', 'Matches', 'Mean ping', 'Servers'], rows)) : empty('No site is in use.')));
}

// showConstraints also lists the players' own wishes, such as whom to avoid, while they hold someone back.
export function showConstraints(queue, game, region) {
  const held = new Map(Object.entries(region?.held_back ?? {}));
  const listed = game?.constraints ?? [];
  const wishes = [...held.keys()].filter((name) => !listed.some((rule) => rule.name === name)).map((name) => ({ name }));
  const rows = [...listed, ...wishes].map(({ name, cost, until_s: until }) => [
    html('bdi', name), [cost ? `costs ${cost}` : 'binds', until > 0 && `for ${duration(until)}`].filter(Boolean).join(' '),
    region?.tickets ? whole(held.get(name) ?? 0) : '–',
  ]);
  panel($('#constraints'), 'Constraints', region?.label ?? queue?.name, rows.length > 0 && [
    scroll('Constraints', table(['Rule', 'Effect', 'Holds back'], rows)),
    region?.tickets > 0 && html('p.note', `How many of the ${count(Math.min(region.tickets, FIRST_IN_LINE), 'ticket')} first in line each rule keeps from meeting someone.`),
  ]);
}

function leader({ id, rank, mmr: rating, games, tier, provisional }) {
  const standing = provisional ? 'provisional' : tier;
  const name = [html('span.note', `${rank} `), html('a', { href: linkTo({ find: id }) }, html('bdi', id))];
  if (standing) name.push(' ', html('bdi.note', standing));
  return [name, mmr(rating), whole(games)];
}

export function showLeaders(queue, game) {
  const boards = game?.leaders?.filter((board) => board.ratings.length)
    .map(({ pool, ratings }) => table([pool, 'MMR', 'Games'], ratings.map(leader)));
  panel($('#leaders'), 'Leaderboard', queue?.name, boards && (boards.length ? scroll('Leaderboard', boards) : empty('Nobody has a rating yet.')));
}

export function showRules(queue, game) {
  panel($('#rules'), 'Rules in force', `${queue?.name} · version ${game?.rules_version}`, game?.rules && scroll('Rules', html('pre', html('code', game.rules))));
}
