// A ticket's buttons. None moves or changes its meaning under the pointer without asking again.

import { isReadOnly } from './access.js';
import * as api from './api.js';
import { html } from './dom.js';

// Each names the ready check that it holds for.
let accepted, warned;

const check = (ticket) => JSON.stringify([ticket.id, ticket.match_id]);

export function actions(ticket) {
  if (isReadOnly() || !['searching', 'accepting'].includes(ticket.state)) return undefined;
  const asked = ticket.state === 'accepting';
  const done = accepted === check(ticket) || ticket.players.every((player) => ticket.accepted?.includes(player.id));
  const button = (selector, action, text, attributes) => (
    html(selector, { 'data-action': action, 'data-ticket': ticket.id, ...attributes }, text));
  const acceptance = { hidden: !asked, 'aria-disabled': done && 'true' };
  const [first] = ticket.players;
  return html('div.actions',
    button('button.primary', 'accept', done ? 'Accepted' : 'Accept', acceptance),
    button('button', 'cancel', asked ? 'Decline…' : 'Cancel ticket'),
    asked && warned === check(ticket) && html('div.warning', { role: 'alert' },
      `A match was found. Leaving now declines it, and gives ${first.name || first.id} a cooldown.`,
      button('button.danger', 'decline', 'Decline and take the cooldown')));
}

// Each returns the ticket as it then is, and may call redraw before that.
export const ACTIONS = {
  async accept(ticket, redraw) {
    accepted = check(ticket);
    warned = undefined;
    redraw();
    try {
      for (const player of ticket.players.slice(1)) await api.accept(ticket, player.id);
      return await api.accept(ticket, ticket.players[0].id);
    } catch (error) {
      accepted = undefined;
      throw error;
    }
  },

  async cancel({ id }) {
    const now = await api.ticket(id); // a ready check may have begun since the last refresh
    if (now.state !== 'accepting') return api.cancelTicket(id);
    warned = check(now);
    return now;
  },

  decline: (ticket) => api.decline(ticket, ticket.players[0].id),
};
