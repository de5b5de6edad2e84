// The panels that only some queues have: sites, constraints and a leaderboard. And the rules.

import { $, empty, html, panel, table } from './dom.js';
import { count, duration, mmr, whole } from './format.js';
import { linkTo } from './place.js';

const scroll = (label, ...children) => html('div.scroll', { tabindex: 0, role: 'group', 'aria-label': label }, children);

export function showSites(queue, region) {
  const rows = region?.sites?.map((site) => [
    html('bdi', site.name), whole(site.tickets), whole(site.matches), site.matches ? `${whole(site.ping_ms)}\u00a0ms` : '–',
    site.failing ? html('span.tag.bad', 'failing') : 'ok',
  ]);
  panel($('#sites'), 'Sites', region?.label, region && queue.allowed_sites &&
    (rows?.length ? scroll('Sites', table(['Site', 'Nearest for', 'Matches', 'Mean ping', 'Servers'], rows)) : empty('No site is in use.')));
}

// showConstraints counts what each shuts out for one ticket, since that depends on who asks.
export function showConstraints(queue, game, region) {
  const sample = game?.sample;
  const rows = game?.constraints?.map(({ name, cost, until_s: until }) => [
    html('bdi', name), [cost ? `costs ${cost}` : 'binds', until > 0 && `for ${duration(until)}`].filter(Boolean).join(' '),
    sample ? whole(sample.shut_out[name] ?? 0) : '–',
  ]);
  panel($('#constraints'), 'Constraints', region?.label ?? queue?.name, rows && [
    scroll('Constraints', table(['Rule', 'Effect', 'Shuts out'], rows)),
    sample && html('p.note', `Of the ${count(sample.others, 'other ticket')}, for `, html('a', { href: linkTo({ find: sample.ticket }) }, html('u', 'one that has waited long')), '.'),
  ]);
}

export function showLeaders(queue, game) {
  const boards = game?.leaders?.filter((board) => board.ratings.length).map(({ pool, ratings }) => table([pool, 'MMR', 'Games'],
    ratings.map(({ id, rank, mmr: rating, games }) => [[html('span.note', `${rank} `), html('a', { href: linkTo({ find: id }) }, html('bdi', id))], mmr(rating), whole(games)])));
  panel($('#leaders'), 'Leaderboard', queue?.name, boards && (boards.length ? scroll('Leaderboard', boards) : empty('Nobody has a rating yet.')));
}

export function showRules(queue, game) {
  panel($('#rules'), 'Rules in force', `${queue?.name} · version ${game?.rules_version}`, game?.rules && scroll('Rules', html('pre', html('code', game.rules))));
}
