// Puts the service's codes and keys into plain words.

import { dotted } from './format.js';

// words spells out a key, such as hero_level.
export const words = (code) => code.replaceAll('_', ' ');

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// lookUp falls back on the code itself, since a newer node may send one that this page does not know.
const lookUp = (table) => (code) => (Object.hasOwn(table, code) ? table[code] : capitalised(words(code)));

export const stateName = lookUp({
  accepting: 'Ready check',
  placing: 'Waiting for a server',
  ready: 'Playing',
  aborted: 'Called off',
});

export const reason = lookUp({
  requested: 'Cancelled by a player or the game',
  declined: 'A player declined the match',
  no_answer: 'A player did not answer the ready check',
  placement_failed: 'No game server could be had',
  player_erased: 'A player’s data was erased',
  queue_removed: 'The queue was removed',
  rules_changed: 'New rules no longer allow the ticket',
  penalised: 'A player was given a cooldown',
  dodged: 'The game called the match off',
  offer_ended: 'The running match no longer had the seat',
  too_few_players: 'Too few suitable players were searching',
  missing_roles: 'Too few players picked some role',
  party_sizes: 'The parties did not add up to teams',
  no_fair_match: 'No match was fair enough',
  blocked_by_rule: 'A rule kept the other players out',
  no_site: 'No game servers were near enough',
});

const RULES = {
  autofill: 'Everyone plays a role that they picked',
  avoid: 'Players’ lists of whom to avoid',
  max_lane_gap: 'Limit on the gap between direct opponents',
  max_party_difference: 'Parties face parties of their size',
  max_ping: 'Limit on ping',
  max_team_gap: 'Limit on the gap between teams',
  min_players: 'Fewest players for a match',
  mmr_range: 'Ratings that players asked for',
  mutual_windows: 'Everyone is near everyone else',
  own_window: 'New players meet their own level',
  rematch: 'No quick rematch',
  requires: 'Company that players asked for',
};

// A constraint without a name of its own goes by its kind and its tag, as in "near hero_level".
const KINDS = new Map([
  ['same', 'Same'],
  ['overlap', 'Shared'],
  ['distinct', 'Different'],
  ['near', 'Similar'],
  ['level', 'Teams level in'],
  ['count', 'Limit on'],
  ['each', 'Rule on a player’s'],
  ['pair', 'Rule on two players’'],
  ['check', 'Rule on the players’'],
]);

export function ruleName(name) {
  const [, kind, tag] = name.match(/^(\S+) (\S+)$/) ?? [];
  return KINDS.has(kind) ? `${KINDS.get(kind)} ${words(tag)}` : lookUp(RULES)(name);
}

const RULE_KEYS = new RegExp(` \\((${Object.keys(RULES).join('|')}|(${[...KINDS.keys()].join('|')}) [^ )]+)\\)`, 'g');
const QUOTED_OR_KEY = /"(?:[^"\\]|\\.)*"|\b[a-z]+(?:_[a-z]+)+\b/g;

// plain takes the keys out of one of the service's sentences. What it quotes is a user's own, and stays.
export function plain(sentence) {
  const spelt = (found) => (found.startsWith('"') ? found : words(found));
  return sentence.replace(RULE_KEYS, '').replace(QUOTED_OR_KEY, spelt);
}

// whyItEnded takes a ticket or a player's last search.
export function whyItEnded({ state, reason: why, detail }) {
  return state === 'timed_out' && detail ? plain(detail) : `${reason(why)}.`;
}

// poolName spells out a pool of one of these roles, such as "ranked:tank".
export function poolName(pool, roles) {
  const role = roles.find((name) => pool.endsWith(`:${name}`));
  return role ? `${pool.slice(0, -role.length - 1)}, as ${role}` : pool;
}

export const tagText = (value) => [value].flat().join(', ');

export const tagLines = (all = {}) => Object.entries(all).map(([name, value]) => `${words(name)}: ${tagText(value)}`);

export const tags = (all) => dotted(...tagLines(all));
