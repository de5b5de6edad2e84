// The banners for what is failing around the service: game servers, and the webhook for events.

import { $, html, show } from './dom.js';
import { count, duration } from './format.js';

const BEHIND_S = 30;

export function showBanners({ queues, events }) {
  show($('#trouble'), placement(queues));
  show($('#delivery'), delivery(events));
}

function placement(queues) {
  const places = queues.flatMap((queue) => {
    const failing = queue.regions.filter((region) => region.placement_failing);
    return failing.map((region) => `${queue.name} · ${region.name}${failingSites(region)}`);
  });
  const waiting = queues.reduce((sum, queue) => sum + (queue.placing_players ?? 0), 0);
  const longest = Math.max(0, ...queues.flatMap((queue) => queue.regions.map((one) => one.longest_placing_s ?? 0)));
  return places.length > 0 && [
    html('strong', 'Matches are getting no game server'),
    ` in ${places.join('; ')}.`,
    waiting > 0 && ` ${count(waiting, 'player is', 'players are')} waiting for one, up to ${duration(longest)} so far.`,
    ' An engineer will find the cause in the service’s log.',
  ];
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
