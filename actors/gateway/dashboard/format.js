// Writes numbers and names for people.

export const whole = (n) => Math.round(n).toLocaleString('en');
export const mmr = (n) => String(Math.round(n));
export const percent = (n) => `${Math.round(n)}%`;
export const tenths = (n) => (n < 9.95 ? n.toFixed(1) : whole(n));
export const count = (n, noun, plural = `${noun}s`) => `${whole(n)} ${n === 1 ? noun : plural}`;
export const tagText = (value) => [value].flat().join(', ');
export const tags = (all = {}) => Object.entries(all).map(([name, value]) => `${name}: ${tagText(value)}`).join(' · ');
export const signed = ({ before, after }) => `${after < before ? '−' : '+'}${mmr(Math.abs(after - before))}`;
export const words = (code) => code.replaceAll('_', ' ');

export function duration(seconds) {
  if (seconds < 99.5) return `${tenths(seconds)}\u00a0s`;
  return `${tenths(seconds / 60)}\u00a0min`;
}

// clock adds the date to a time that is not today's.
export function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return today ? date.toLocaleTimeString([], { hour12: false }) : date.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short', hour12: false });
}

const REASONS = {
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
};

export const reason = (code) => REASONS[code] ?? words(code);
