// A game client for kits.js, on the TypeScript kit. Player.cs is its twin.
import { MusterError, TicketClient } from './kit/muster.js';

const [url, ticketId, player, token, plan] = process.argv.slice(2);
const client = new TicketClient(url, ticketId, player, token);
const stop = new AbortController();
let answered: string | undefined;
try {
  for await (const ticket of client.follow(stop.signal)) {
    const asked = ticket.state === 'accepting' && ticket.match_id !== answered;
    if (asked) answered = ticket.match_id;
    if (ticket.state === 'matched') {
      console.log(`matched [${JSON.stringify(ticket.connection)},${JSON.stringify(ticket.player_connection)}]`);
    } else if (asked && plan === 'decline') {
      console.log(`declined ${await client.decline(ticket.match_id!)}`);
    } else if (asked) {
      console.log(`accepted ${await client.accept('stale')} ${await client.accept(ticket.match_id!)} of ${ticket.ready?.of}`);
    } else if (ticket.state === 'searching' && plan === 'cancel') {
      console.log(`left ${(await client.explain()).reason} ${await client.cancel()}`);
    } else if (plan === 'stop') {
      setTimeout(() => stop.abort(), 10);
    } else if (ticket.state !== 'accepting' && ticket.state !== 'placing') {
      console.log(ticket.state);
    }
  }
  console.log('over');
} catch (error) {
  if (error instanceof MusterError) console.log(`refused ${error.code}`);
  else if (error === stop.signal.reason) console.log('stopped');
  else throw error;
}
