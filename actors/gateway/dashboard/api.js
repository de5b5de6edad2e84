// Calls the service, with the API key if this tab has been given one.

const KEY = 'muster-api-key';
const TIMEOUT_MS = 10_000;

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const setKey = (key) => sessionStorage.setItem(KEY, key);
export const forgetKey = () => sessionStorage.removeItem(KEY);

// A Refusal is an answer other than success.
export class Refusal extends Error {
  constructor(status, { detail, code, field }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.field = field;
  }

  // passing means that a fault was in the way, and that the same request may work soon.
  get passing() {
    const deliberate = (this.status >= 400 && this.status < 500) || this.code === 'queue_closed';
    return !deliberate;
  }
}

// utf8 spells text a byte a character, which is how fetch wants a header.
const utf8 = (text) => String.fromCharCode(...new TextEncoder().encode(text));

async function call(method, path, body, accept = 'application/json') {
  const headers = { Accept: accept };
  if (hasKey()) headers.Authorization = `Bearer ${utf8(sessionStorage.getItem(KEY))}`;
  const request = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) };
  let response, answer;
  try {
    response = await fetch(path, request);
    const isText = response.ok && accept !== 'application/json';
    answer = await (isText ? response.text() : response.json());
  } catch {
    throw new Refusal(response?.status, { detail: 'The service does not answer' });
  }
  if (!response.ok) throw new Refusal(response.status, { detail: response.statusText, ...answer });
  return answer;
}

// escaped fills a path's blanks, each as one segment or value whatever it holds.
const escaped = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

// get leaves out the parameters that have no value.
function get(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return call('GET', query.size > 0 ? `${path}?${query}` : path);
}

export const access = () => get('dashboard/access');
export const find = (id) => get('dashboard/find', { id });
export const game = (queue, region) => get('dashboard/game', { queue, region });
export const changes = (from, to) => get('dashboard/changes', { from, to });
export const ratings = (queue) => get('dashboard/ratings', { queue });

export const overview = () => get('v1/queues');
export const report = (parameters) => get('v1/report', parameters);
export const versions = () => get('v1/rules/versions');
export const rulesText = (version) => call('GET', escaped`v1/rules?version=${version}`, undefined, 'application/yaml');

export const ticket = (id) => get(escaped`v1/tickets/${id}`);
export const createTicket = (request) => call('POST', 'v1/tickets', request);
export const cancelTicket = (id) => call('DELETE', escaped`v1/tickets/${id}`);

const answer = (verb) => ({ id, match_id }, player) => (
  call('POST', escaped`v1/tickets/${id}/${verb}`, { player, match_id }));

export const accept = answer('accept');
export const decline = answer('decline');
