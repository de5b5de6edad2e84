// What a pool of ratings has learned about its game.

import { $, html } from './dom.js';
import { count, mmr, percent, signed } from './format.js';
import { facts, panel } from './parts.js';

const MODELS = { elo: 'Elo', openskill: 'OpenSkill' };
// LEAD is the lead in rating that stands for the model's slope.
const LEAD = 200;

export function showLearned(pool) {
  const note = pool && `${pool.name} · from ${count(pool.games, 'result')}`;
  panel($('#learned'), 'What the ratings have learned', note, pool && body(pool));
}

function body({ model, games, constants }) {
  if (!constants) return html('p', `It is rated by ${MODELS[model] ?? model}, which learns nothing about a game.`);
  return [games === 0 && html('p', 'There is no result yet, so these are its first guesses.'), learned(constants)];
}

function learned(constants) {
  const chance = 100 / (1 + 10 ** ((-constants.slope * LEAD) / 400));
  const sides = Object.entries(constants.side_bonus ?? {}).map(([side, bonus]) => [`Playing as ${side}`, worth(bonus)]);
  return facts(
    [`A lead of ${LEAD} points`, `wins ${percent(chance)} of games, between well-known players`],
    ['A newcomer', `starts at ${mmr(constants.newcomer_mmr)}`],
    ['The average player', `is kept near ${mmr(constants.level_mmr)}`],
    ['A player’s skill', `wanders by about ${count(Math.round(constants.drift_mmr), 'point')} a game`],
    ['A win’s margin', `counts ${percent(100 * constants.margin_weight)}, where the game sends scores`],
    ['Own performance', constants.performance_weight > 0 && `counts ${percent(100 * constants.performance_weight)}`],
    ...sides,
    ['Playing in a party', constants.party_bonus !== 0 && `${worth(constants.party_bonus)}, shared by the team`],
    ['Twice the players', constants.size_bonus !== 0 && worth(constants.size_bonus)],
    ['A co-op game’s ease', constants.coop_bonus !== 0 && worth(constants.coop_bonus)]);
}

const worth = (bonus) => `is worth ${signed(bonus)} in rating`;
