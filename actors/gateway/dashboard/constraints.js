// A queue's rules on who may meet, and how many tickets each holds back.

import { $, html } from './dom.js';
import { count, duration, whole } from './format.js';
import { panel, row, table } from './parts.js';
import { ruleName } from './words.js';

const FIRST_IN_LINE = 32; // the tickets that the service counts rules for

// showConstraints also lists the players' own wishes, such as whom to avoid, while they hold someone back.
export function showConstraints(queue, game, region) {
  const held = new Map(Object.entries(region?.held_back ?? {}));
  const listed = game?.constraints ?? [];
  const wishes = [...held.keys()].filter((name) => !listed.some((rule) => rule.name === name));
  const rows = [...listed, ...wishes.map((name) => ({ name }))].map((rule) => row(rule.name,
    html('bdi', ruleName(rule.name)),
    strength(rule),
    region?.tickets ? whole(held.get(rule.name) ?? 0) : '–'));
  panel($('#constraints'), 'Who may meet', region?.label ?? queue?.name, rows.length > 0 && [
    table(['Rule', 'Strength', 'Holds back'], rows),
    region?.tickets > 0 && html('p.note', meaning(region)),
  ]);
}

function strength({ cost, until_s: until }) {
  const word = cost > 0 ? 'preferred' : 'required';
  return until > 0 ? `${word} for the first ${duration(until)}` : word;
}

function meaning({ tickets }) {
  const counted = count(Math.min(tickets, FIRST_IN_LINE), 'ticket');
  return `Of the ${counted} first in line, a rule holds back those that it keeps from meeting someone.`;
}
