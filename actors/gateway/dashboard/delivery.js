// The banner for a webhook that is not getting its events.

import { $, html, show } from './dom.js';
import { duration } from './format.js';

const BEHIND_S = 30;

export function showDelivery(events) {
  const troubled = events?.failing || events?.lag_s >= BEHIND_S;
  const cause = events?.failing ? 'Their webhook is failing, and the service’s log says why.' : 'Their webhook is slow.';
  const text = troubled && `the oldest has waited ${duration(events.lag_s)}. ${cause}`;
  show($('#delivery'), text && [html('strong', 'Events are behind: '), text]);
}
