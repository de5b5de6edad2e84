// Calls the service, with the API key if this tab has been given one.

const KEY = 'muster-api-key';
const TIMEOUT_MS = 10_000;

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const setKey = (key) => sessionStorage.setItem(KEY, key);
export const forgetKey = () => sessionStorage.removeItem(KEY);

// A Refusal is an answer other than success.
export class Refusal extends Error {
  constructor(status, detail, field) {
    super(detail);
    this.status = status;
    this.field = field;
  }

  // passing means that the same request may work later.
  get passing() {
    return !(this.status >= 400 && this.status < 500);
  }
}

// utf8 spells text a byte a character, which is how fetch wants a header.
const utf8 = (text) => String.fromCharCode(...new TextEncoder().encode(text));

async function call(method, path, body) {
  const headers = hasKey() ? { Authorization: `Bearer ${utf8(sessionStorage.getItem(KEY))}` } : {};
  let response, answer;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) });
    answer = await response.json();
  } catch {
    throw new Refusal(response?.status, 'The service does not answer');
  }
  if (!response.ok) throw new Refusal(response.status, answer.detail ?? response.statusText, answer.field);
  return answer;
}

// escaped fills a path's blanks, each as one segment or value whatever it holds.
const escaped = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const access = () => call('GET', 'dashboard/access');
export const find = (id, lastTicket = '') => call('GET', escaped`dashboard/find?id=${id}&ticket=${lastTicket}`);
export const overview = () => call('GET', 'v1/queues');
export const game = (queue, region = '') => call('GET', escaped`dashboard/game?queue=${queue}&region=${region}`);
export const ticket = (id) => call('GET', escaped`v1/tickets/${id}`);
export const createTicket = (ticket) => call('POST', 'v1/tickets', ticket);
export const cancelTicket = (id) => call('DELETE', escaped`v1/tickets/${id}`);
export const decline = ({ id, match_id }, player) => call('POST', escaped`v1/tickets/${id}/decline`, { player, match_id });
export const accept = ({ id, match_id }, player) => call('POST', escaped`v1/tickets/${id}/accept`, { player, match_id });
