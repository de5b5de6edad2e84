// Writes numbers and names for people.

export const whole = (n) => Math.round(n).toLocaleString('en');
export const mmr = (n) => String(Math.round(n));
export const percent = (n) => `${Math.round(n)}%`;
export const tenths = (n) => (n < 9.95 ? n.toFixed(1) : whole(n));
export const count = (n, noun, plural = `${noun}s`) => `${whole(n)} ${n === 1 ? noun : plural}`;
export const clock = (time) => new Date(time).toLocaleTimeString([], { hour12: false });
export const words = (code) => code.replaceAll('_', ' ');

export function duration(seconds) {
  if (seconds < 99.5) return `${tenths(seconds)}\u00a0s`;
  return `${tenths(seconds / 60)}\u00a0min`;
}
