// Decides which queue and region the page shows.

import { place } from './place.js';

const fits = (thing, name) => !name || thing.name.toLowerCase() === name.trim().toLowerCase();

// choose returns the queue and the region that the URL names. What it leaves open goes to the place of the
// search's subject, and then to the busiest region. If there is no such region, absence says why.
export function choose(queues, subject) {
  const wanted = wantedPlace(subject);
  const named = queues.filter((queue) => fits(queue, wanted.queue));
  if (named.length === 0) return { absence: `There is no queue “${wanted.queue}”. Choose one above.` };

  const all = named.flatMap((queue) => queue.regions.map((region) => ({ queue, region })));
  const fitting = all.filter(({ region }) => fits(region, wanted.region));
  const busiest = fitting.toSorted((a, b) => b.region.players - a.region.players)[0];
  if (busiest) return busiest;
  if (!wanted.region) return { queue: named[0], absence: 'Nothing to show until the first ticket is queued.' };
  return { queue: named[0], absence: `No region “${wanted.region}” has had a ticket lately. Choose one above.` };
}

function wantedPlace(subject) {
  const { queue, region } = place();
  if (queue || region || !subject) return { queue, region };
  return { queue: subject.queue, region: subject.region };
}
