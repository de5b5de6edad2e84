// The view of the rules: their versions, the difference between two, and one in full.

import * as api from './api.js';
import { $, html } from './dom.js';
import { moment } from './format.js';
import { chooser, empty, panel, row, scroll, table, tag } from './parts.js';
import { linkTo, place } from './place.js';
import { recent } from './recent.js';

export const TITLE = 'Rules';

// A version never changes, unless the service is restored from a backup or starts on another store.
const KEEP_MS = 30_000;

const changesBetween = recent(api.changes, KEEP_MS);
const textOf = recent(api.rulesText, KEEP_MS);

// load compares the version in force with the one before it, unless the URL names others.
export async function load() {
  const { versions } = await api.versions();
  const numbers = versions.map(({ version }) => version);
  const to = Number(place().to ?? numbers[0]);
  const from = place().from ? Number(place().from) : numbers.find((version) => version < to);
  const lost = [to, from].find((version) => version !== undefined && !numbers.includes(version));
  if (lost !== undefined) return { versions, lost };
  const [text, difference] = await Promise.all([textOf(to), from && changesBetween(from, to)]);
  return { versions, from, to, text, changes: difference?.changes };
}

export function controls(figures) {
  if (!figures?.changes) return undefined;
  const choices = figures.versions.map(({ version }) => [version, `Version ${version}`]);
  return [chooser('Compare', 'from', choices, figures.from), chooser('With', 'to', choices, figures.to)];
}

export function draw({ versions, from, to, text, changes, lost }) {
  const list = table(['Version', 'Since'], versions.map((version, i) => versionRow(version, i === 0, to)));
  panel($('#versions'), 'Versions', 'The last 100 are kept', scroll('Versions', list));
  panel($('#changes'), 'What changed', changes && `From version ${from} to version ${to}`, difference(changes, lost));
  panel($('#rules-text'), `Version ${to} in full`, 'With every default', text && inFull(text));
}

const inFull = (text) => scroll('Rules', html('pre', html('code', text)));

function versionRow({ version, at }, inForce, shown) {
  const href = linkTo({ from: '', to: version });
  const link = html('a', { href, 'aria-current': version === shown && 'true' }, `Version ${version}`);
  return row(version, [link, ' ', inForce && tag('good', 'in force')], at ? moment(at) : 'not recorded');
}

function difference(changes, lost) {
  if (lost !== undefined) return empty('That version is not kept. Choose one from the list.');
  if (!changes) return empty('No earlier version is kept to compare this one with.');
  if (changes.length === 0) return empty('These two versions are the same.');
  return table(['Setting', 'Was', 'Became'], changes.map(changeRow));
}

function changeRow({ queue, key, from, to }) {
  const name = (setting) => [html('small.note', html('bdi', queue)), setting];
  if (!key) return row([queue], name('The whole queue'), '–', to ? html('ins', 'added') : html('del', 'removed'));
  const value = (selector, text) => (text === undefined ? html('span.note', 'not set') : html(selector, text));
  return row([queue, key], name(html('code', key)), value('del', from), value('ins', to));
}
