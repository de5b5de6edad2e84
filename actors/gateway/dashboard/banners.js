// The banners for what is failing around the service: game servers, and the webhook for events.

import { $, html, show } from './dom.js';
import { count, duration } from './format.js';

const BEHIND_S = 30;

export function showBanners({ queues, events }) {
  show($('#trouble'), placement(queues));
  show($('#delivery'), delivery(events));
}

function placement(queues) {
  const failing = queues.flatMap(failingRegions);
  const places = failing.map((region) => `${region.queue} · ${region.name}${failingSites(region)}`);
  const waiting = failing.reduce((sum, region) => sum + unserved(region), 0);
  const longest = Math.max(0, ...failing.map((region) => region.longest_placing_s ?? 0));
  return places.length > 0 && [
    html('strong', 'Matches are getting no game server'),
    ` in ${places.join('; ')}.`,
    waiting > 0 && ` ${count(waiting, 'player is', 'players are')} waiting for one, up to ${duration(longest)} so far.`,
    ' An engineer will find the cause in the service’s log.',
  ];
}

function failingRegions({ name: queue, regions }) {
  return regions.filter((region) => region.placement_failing).map((region) => ({ ...region, queue }));
}

// unserved counts the players who wait where placement is failing, and not those who are passing through elsewhere.
function unserved(region) {
  const places = region.sites?.filter((site) => site.failing) ?? [region];
  return places.reduce((sum, place) => sum + (place.placing_players ?? 0), 0);
}

function failingSites({ sites = [] }) {
  const names = sites.filter((site) => site.failing).map((site) => site.name);
  return names.length > 0 ? ` at ${names.join(', ')}` : '';
}

function delivery(events) {
  if (!events?.failing && !(events?.lag_s >= BEHIND_S)) return undefined;
  const cause = events.failing
    ? 'It is not taking them. An engineer will find the cause in the service’s log.'
    : 'It is taking them slowly.';
  return [
    html('strong', 'Events are late in reaching the game.'),
    ` The oldest has waited ${duration(events.lag_s)}. ${cause}`,
  ];
}
