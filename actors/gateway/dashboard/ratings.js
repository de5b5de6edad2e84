// The view of a queue's ratings: its leaderboards, its tiers, and what its pool has learned.

import * as api from './api.js';
import { showCalibration } from './calibration.js';
import { $, html } from './dom.js';
import { count, mmr, whole } from './format.js';
import { showLearned } from './learned.js';
import { empty, finder, panel, queueChooser, row, table } from './parts.js';
import { ladderTag } from './player.js';
import { recent } from './recent.js';

export const TITLE = 'Ratings';

const ratings = recent(api.ratings, 5000);

export const load = async ({ queue }) => queue && ratings(queue.name);

export const controls = (_, context) => queueChooser(context);

export function draw({ pool, boards }, { queue }) {
  panel($('#leaders'), 'Leaderboard', queue.name, pool ? leaders(boards) : empty('This queue keeps no ratings.'));
  panel($('#tiers'), 'Tiers', pool?.name, pool && ladder(pool));
  showLearned(pool);
  showCalibration($('#pool-calibration'), pool?.name, pool?.calibration?.map(inPercent));
}

const inPercent = ({ pairs, chance, won }) => ({ results: pairs, expected: 100 * chance, won: 100 * won });

function leaders(boards) {
  const played = boards.filter((board) => board.ratings.length > 0);
  if (played.length === 0) return empty('Nobody has a rating yet.');
  return played.map(({ role, ratings: best }) => (
    table([role ? `As ${role}` : 'Player', 'Rating', 'Games'], best.map(leader))));
}

function leader(player) {
  const name = [html('span.rank', player.rank), finder(player.id), ' ', ladderTag(player)];
  return row(player.id, name, mmr(player.mmr), whole(player.games));
}

function ladder({ tiers = [], placement_games: games, demotion_margin: margin }) {
  const rows = tiers.toReversed().map(({ name, from }) => row(name, html('bdi', name), mmr(from)));
  return [
    rows.length > 0 ? table(['Tier', 'From a rating of'], rows) : html('p', 'The rules give this pool no tiers.'),
    margin > 0 && html('p', `A player keeps a tier until they fall ${count(margin, 'point')} below it.`),
    games > 0 && html('p', `A rating is provisional until its player has played ${count(games, 'game')}.`),
  ];
}
