// Calls the service, with the API key if this tab has been given one.

const KEY = 'muster-api-key';
const TIMEOUT_MS = 10_000;

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const setKey = (key) => sessionStorage.setItem(KEY, key);
export const forgetKey = () => sessionStorage.removeItem(KEY);

// A Refusal is an answer other than success.
export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

async function call(method, path, body) {
  const headers = hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {};
  let response, answer;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) });
    answer = await response.json();
  } catch {
    throw new Refusal(response?.status, 'The service does not answer');
  }
  if (!response.ok) throw new Refusal(response.status, answer.detail ?? response.statusText);
  return answer;
}

// escaped fills a path's blanks, each as one segment or value whatever it holds.
const escaped = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const allowed = async () => (await call('GET', 'dashboard/access')).allowed;
export const find = (id) => call('GET', escaped`dashboard/find?id=${id}`);
export const queues = async () => (await call('GET', 'v1/queues')).queues;
export const region = (queue, name) => call('GET', escaped`v1/queues/${queue}/regions/${name}`);
export const createTicket = (ticket) => call('POST', 'v1/tickets', ticket);
export const cancelTicket = (id) => call('DELETE', escaped`v1/tickets/${id}`);
export const accept = (ticket, player) => call('POST', escaped`v1/tickets/${ticket.id}/accept`, { player, match_id: ticket.match_id });
