// Writes numbers and times for people.

export const whole = (n) => Math.round(n).toLocaleString('en');
export const mmr = (n) => String(Math.round(n));
export const percent = (n) => `${Math.round(n)}%`;
export const tenths = (n) => (n < 9.95 ? n.toFixed(1) : whole(n));
export const short = (n) => n.toLocaleString('en', { notation: 'compact' });
export const ping = (ms) => `${whole(ms)}\u00a0ms`;
export const count = (n, noun, plural = `${noun}s`) => `${whole(n)} ${n === 1 ? noun : plural}`;

// dotted joins the parts that there are.
export const dotted = (...parts) => parts.filter(Boolean).join(' · ');

export function signed(n) {
  const size = mmr(Math.abs(n));
  if (size === '0') return size;
  return n < 0 ? `−${size}` : `+${size}`;
}

export function duration(seconds) {
  if (seconds < 99.5) return `${tenths(seconds)}\u00a0s`;
  if (seconds < 99.5 * 60) return `${tenths(seconds / 60)}\u00a0min`;
  return `${tenths(seconds / 3600)}\u00a0h`;
}

export const secondsBetween = (from, to) => (new Date(to) - new Date(from)) / 1000;

const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
const ENDINGS = { one: 'st', two: 'nd', few: 'rd', other: 'th' };

export const ordinal = (n) => `${n}${ENDINGS[ORDINALS.select(n)]}`;

export function moment(time) {
  return new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
}

// clock adds the date to a time that is not today's.
export function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return today ? date.toLocaleTimeString([], { hourCycle: 'h23' }) : moment(time);
}
