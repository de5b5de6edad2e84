// How a match went, for each of its teams and players.

import { ordinal } from './format.js';

export function teamName(teams, i) {
  const { name } = teams[i];
  const namesakes = teams.filter((team) => team.name === name);
  if (name && namesakes.length === 1) return name;
  return `${name ?? 'Team'} ${namesakes.indexOf(teams[i]) + 1}`;
}

// ranksOf gives each team its place, where 1 is the best, in whatever form the result came.
function ranksOf({ ranks, winner, scores }, teams) {
  if (ranks) return ranks.map((rank) => 1 + ranks.filter((other) => other < rank).length);
  if (winner === null) return teams.map(() => 1);
  if (winner !== undefined) return teams.map((_, i) => (i === winner ? 1 : 2));
  return scores.map((score) => 1 + scores.filter((other) => other > score).length);
}

// standing is such as "Won", "Lost" or "3rd of 20". It is nothing until the match has a result.
export function standing({ result, teams }, i) {
  if (!result) return undefined;
  if (result.outcome === 'void') return 'Not counted';
  if (result.outcome === 'loss') return 'Lost';
  if (result.outcome === 'draw' || result.winner === null) return 'Draw';
  const ranks = ranksOf(result, teams);
  if (teams.length > 1 && ranks.every((rank) => rank === 1)) return 'Draw';
  if (ranks[i] === 1) return 'Won';
  if (teams.length === 2 || result.winner !== undefined) return 'Lost';
  return `${ordinal(ranks[i])} of ${teams.length}`;
}

// inOrder lists the teams' indexes, with the best first once that is known.
export function inOrder({ result, teams }) {
  const indexes = [...teams.keys()];
  if (!result || result.outcome) return indexes;
  const ranks = ranksOf(result, teams);
  return indexes.toSorted((a, b) => ranks[a] - ranks[b]);
}

// outcome sums a finished match up.
export function outcome(match) {
  const { result, teams } = match;
  const winners = [...teams.keys()].filter((i) => standing(match, i) === 'Won');
  const scores = result.scores && teams.length === 2 && inOrder(match).map((i) => result.scores[i]);
  const score = scores ? `, ${scores.join('–')}` : '';
  if (winners.length === 0 || teams.length === 1) return standing(match, 0) + score;
  return `${winners.map((i) => teamName(teams, i)).join(' and ')} won${score}`;
}

// seatOf finds a player in a match, among those who stayed or those who left.
export function seatOf({ teams, result }, id) {
  const isThem = (seat) => seat.id === id;
  const team = teams.findIndex(({ players, left = [] }) => players.some(isThem) || left.some(isThem));
  const stayed = teams[team]?.players.find(isThem);
  const seat = stayed ?? teams[team]?.left.find(isThem);
  return { team, seat, left: Boolean(seat) && (!stayed || Boolean(result?.leavers?.includes(id))) };
}
