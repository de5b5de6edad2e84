// One player's place in a match.

import { html } from './dom.js';
import { clock, mmr } from './format.js';
import { finder, tag } from './parts.js';
import { tagLines } from './words.js';

const FITS = {
  secondary: ['2nd pick', 'They picked this role second'],
  autofill: ['not picked', 'They did not pick this role'],
};

// seatView draws a seat. One in a lane has its side, and its role beside it.
export function seatView(team, seat, mine, side) {
  const fit = FITS[seat.fit];
  return html(['div.seat', side, mine?.(seat) && 'mine'].filter(Boolean).join('.'),
    finder(seat.id, seat.name || seat.id),
    html('span.marks',
      !side && seat.role && html('span.role', seat.role),
      html('span.note', mmr(seat.mmr)),
      partyTag(team, seat),
      fit && tag(seat.fit, ...fit),
      seat.joined_at && tag('joined', 'joined', `Joined the running match at ${clock(seat.joined_at)}`)),
    mine && tagLines(seat.tags).map((line) => html('small.note', line)));
}

const groupOf = ({ ticket, party, id }) => ticket || (party ? `party\n${party}` : `player\n${id}`);

// partyTag names a seat's party, with a number if its team has several.
function partyTag(team, seat) {
  const members = Map.groupBy(team.players, groupOf);
  const parties = [...members.keys()].filter((group) => members.get(group).length > 1);
  if (!parties.includes(groupOf(seat))) return undefined;
  const size = members.get(groupOf(seat)).length;
  const number = parties.length > 1 ? ` ${parties.indexOf(groupOf(seat)) + 1}` : '';
  return tag('party', (size === 2 ? 'duo' : 'party') + number, `Came in a party of ${size}`);
}
