// Muster's client kit for TypeScript: one player's side of one ticket. Copy this file into your game.
// It needs only fetch and streams, as browsers and Node 20 have them. MIT licence.

export type State = 'searching' | 'accepting' | 'placing' | 'matched' | 'aborted' | 'cancelled' | 'timed_out';

/** A ticket as its player sees it. The API's manual has the other fields. */
export interface Ticket {
  id: string;
  /** The API's state, or `aborted` for a matched ticket whose match was called off. */
  state: State;
  reason?: string;
  detail?: string;
  /** With `no_match_in_sight`, the two figures are the timeout, and no usual wait. */
  estimate?: { p50_s: number; p90_s: number; no_match_in_sight?: boolean };
  match_id?: string;
  /** In a ready check: its deadline, who of this ticket has accepted, and the count in the whole match. */
  accept_by?: string;
  accepted?: string[];
  ready?: { accepted: number; of: number };
  /** What placement answered: for everyone, and for this player alone. */
  connection?: unknown;
  player_connection?: unknown;
  last_abort?: { match_id: string; reason: string };
  next_ticket_id?: string;
}

/** A refusal that trying again would not change, or the last failure of a service that stayed away. */
export class MusterError extends Error {
  /** The status is 0 if no answer came. */
  readonly status: number;
  readonly code: string;
  readonly retryAfterMs: number;

  constructor(status: number, code: string, message: string, retryAfterMs = 0) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }

  get passing(): boolean {
    return this.status === 0 || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

interface Problem {
  status?: number;
  code?: string;
  detail?: string;
}

/** The service sends something every 10 seconds, so a connection that is silent for this long is dead. */
const SILENCE_MS = 25_000;
/** How long the service may stay away before a call fails. */
const PATIENCE_MS = 120_000;

export class TicketClient {
  private readonly url: string;
  private readonly player: string;
  private readonly token: string;
  private ticketId: string;

  /** Your backend creates the ticket, and hands its id and this player's token to the game. */
  constructor(url: string, ticketId: string, player: string, token: string) {
    this.url = url.replace(/\/+$/, '');
    this.ticketId = ticketId;
    this.player = player;
    this.token = token;
  }

  /**
   * Yields the ticket now and at each change, until it has ended or its match has. It goes on into the
   * successor of a ticket whose match is aborted. After a lost connection it yields the present state again.
   */
  async *follow(signal?: AbortSignal): AsyncGenerator<Ticket, void> {
    const retries = new Retries();
    for (;;) {
      const attempt = new Attempt(signal);
      let failure = new MusterError(0, 'unreachable', 'the stream was cut off');
      try {
        const response = await this.send('GET', '/events?follow=true', undefined, attempt);
        for await (const line of linesOf(response, attempt)) {
          if (line === 'id: end') return;
          if (!line.startsWith('data: ')) continue;
          const event: { type: string; data: Ticket & Problem } = JSON.parse(line.slice('data: '.length));
          if (event.type === 'stream.ended') throw refusalOf(event.data.status === 410 ? 0 : event.data.status, event.data);
          if (!event.type.startsWith('ticket.')) continue;
          retries.reset();
          this.ticketId = event.data.next_ticket_id ?? event.data.id;
          yield event.type === 'ticket.match_aborted' ? { ...event.data, state: 'aborted' } : event.data;
        }
      } catch (error) {
        failure = failureOf(error);
      } finally {
        attempt.end();
      }
      await retries.pause(failure, signal);
    }
  }

  /** Says yes in a ready check. It is false if that check is over. */
  accept(matchId: string, signal?: AbortSignal): Promise<boolean> {
    return inTime('stale_match', this.call('POST', '/accept', { player: this.player, match_id: matchId }, signal));
  }

  /** Says no in a ready check, which earns a cooldown. It is false if that check is over. */
  decline(matchId: string, signal?: AbortSignal): Promise<boolean> {
    return inTime('stale_match', this.call('POST', '/decline', { player: this.player, match_id: matchId }, signal));
  }

  /**
   * Leaves the queue, which in a ready check is to decline. It is false if the ticket has a match already,
   * though it still leaves if that match then finds no server.
   */
  cancel(signal?: AbortSignal): Promise<boolean> {
    return inTime('already_matched', this.call('DELETE', '', undefined, signal));
  }

  /** Says why the ticket is still searching. It refuses with `wrong_state` for one that is not. */
  async explain(signal?: AbortSignal): Promise<{ reason: string; summary: string }> {
    return JSON.parse(await this.call('GET', '/explain', undefined, signal));
  }

  // Every request is safe to repeat.
  private async call(method: string, path: string, body: object | undefined, signal?: AbortSignal): Promise<string> {
    const retries = new Retries();
    for (;;) {
      const attempt = new Attempt(signal);
      let failure: MusterError;
      try {
        return await (await this.send(method, path, body, attempt)).text();
      } catch (error) {
        failure = failureOf(error);
      } finally {
        attempt.end();
      }
      await retries.pause(failure, signal);
    }
  }

  private async send(method: string, path: string, body: object | undefined, attempt: Attempt): Promise<Response> {
    const response = await fetch(`${this.url}/v1/tickets/${encodeURIComponent(this.ticketId)}${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.token}`, ...(body && { 'Content-Type': 'application/json' }) },
      body: JSON.stringify(body),
      signal: attempt.signal,
    });
    if (response.ok) return response;
    const problem = (await response.json().catch(() => null)) as Problem | null; // a proxy's page is no JSON
    throw refusalOf(response.status, problem ?? {}, response.headers.get('Retry-After') ?? '');
  }
}

/** One try, which ends with its caller's signal or after a silence. */
class Attempt {
  private readonly controller = new AbortController();
  private readonly outer?: AbortSignal;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(outer?: AbortSignal) {
    outer?.throwIfAborted();
    this.outer = outer;
    outer?.addEventListener('abort', this.end);
    this.heard();
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  heard(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.end, SILENCE_MS);
  }

  readonly end = (): void => {
    clearTimeout(this.timer);
    this.outer?.removeEventListener('abort', this.end);
    this.controller.abort();
  };
}

/** The pauses between tries. They double from a quarter of a second to 2, which is well within a ready check. */
class Retries {
  private failures = 0;
  private since = 0;

  reset(): void {
    this.failures = 0;
  }

  /** Waits for the next try, or throws the failure if there is to be none. */
  async pause(failure: MusterError, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (this.failures === 0) this.since = performance.now();
    if (!failure.passing || performance.now() - this.since > PATIENCE_MS) throw failure;
    const longest = Math.min(2000, 250 * 2 ** this.failures);
    this.failures++;
    await sleep(failure.retryAfterMs + longest * (0.5 + Math.random() / 2), signal);
  }
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
  });
}

async function* linesOf(response: Response, attempt: Attempt): AsyncGenerator<string, void> {
  const reader = response.body!.getReader();
  const decoder = new TextDecoder();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    attempt.heard();
    const lines = (rest + decoder.decode(read.value, { stream: true })).split('\n');
    rest = lines.pop()!;
    yield* lines;
  }
}

function refusalOf(status = 0, problem: Problem, retryAfter = ''): MusterError {
  const ms = /^\d*$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return new MusterError(status, problem.code ?? 'unknown', problem.detail ?? `status ${status}`, ms > 0 ? ms : 0);
}

function failureOf(error: unknown): MusterError {
  return error instanceof MusterError ? error : new MusterError(0, 'unreachable', String(error));
}

async function inTime(tooLate: string, call: Promise<string>): Promise<boolean> {
  try {
    await call;
    return true;
  } catch (error) {
    if (error instanceof MusterError && error.code === tooLate) return false;
    throw error;
  }
}
