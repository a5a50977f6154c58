// Wraps fetch and XMLHttpRequest. Either may be built on the other, or on neither.
import { resume } from '../activity/causes';
import { guarded } from '../guard';
import { beginExchange, type Exchange, noteBody, noteHeader } from './requests';

const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'formData', 'bytes'] as const;
const HEADERS_RECEIVED = 2;

let insideFetch = false;

export function watchNetwork(): void {
  watchFetch();
  watchXhr();
}

function beginFetch(input: RequestInfo | URL, init?: RequestInit): Exchange | undefined {
  try {
    const request = typeof input === 'object' && 'url' in input ? input : undefined;
    new Headers(init?.headers ?? request?.headers).forEach((value, name) => noteHeader(name, value));
    return beginExchange(init?.method ?? request?.method ?? 'GET', request?.url ?? String(input), init?.body);
  } catch {
    // The real fetch rejects such arguments in its own words.
    return undefined;
  }
}

/** Keep the app busy until `promise` settles, and hand its cause on to whoever awaits it. */
function follow<Value>(exchange: Exchange, promise: Promise<Value>, onValue: (value: Value) => void, onError?: (error: unknown) => void): Promise<Value> {
  const release = exchange.hold();
  const settle = <Outcome>(outcome: Outcome, listener?: (outcome: Outcome) => void) => {
    release();
    resume(exchange.cause);
    if (listener) guarded(listener)(outcome);
    return outcome;
  };
  return promise.then(
    (value) => settle(value, onValue),
    (error: unknown) => {
      throw settle(error, onError);
    },
  );
}

function followBody(exchange: Exchange, response: Response): void {
  const define = (name: string, value: unknown) => Object.defineProperty(response, name, { value, configurable: true, writable: true });
  for (const name of BODY_READERS) {
    const read = response[name] as (() => Promise<unknown>) | undefined;
    if (read) define(name, () => follow(exchange, read.call(response), noteBody));
  }
  const { clone } = response;
  define('clone', () => {
    const copy = clone.call(response);
    followBody(exchange, copy);
    return copy;
  });
}

function watchFetch(): void {
  const real = globalThis.fetch;
  globalThis.fetch = (input, init) => {
    const exchange = beginFetch(input, init);
    let sent: Promise<Response>;
    insideFetch = true;
    try {
      sent = real(input, init);
    } finally {
      insideFetch = false;
    }
    if (!exchange) return sent;
    const answered = (response: Response) => {
      exchange.end(response.status);
      followBody(exchange, response);
    };
    return follow(exchange, sent, answered, (error) => exchange.end(undefined, String(error)));
  };
}

function watchXhr(): void {
  const { prototype } = XMLHttpRequest;
  const { open, send, setRequestHeader } = prototype;
  const targets = new WeakMap<XMLHttpRequest, [string, string]>();

  prototype.open = function (this: XMLHttpRequest, ...args: [string, string | URL]) {
    targets.set(this, [String(args[0]), String(args[1])]);
    return open.apply(this, args as unknown as Parameters<typeof open>);
  };
  prototype.setRequestHeader = function (name, value) {
    guarded(noteHeader)(name, value);
    return setRequestHeader.call(this, name, value);
  };
  prototype.send = function (body) {
    const target = targets.get(this);
    if (target && !insideFetch) guarded(followXhr)(this, beginExchange(...target, body));
    return send.call(this, body);
  };
}

function followXhr(request: XMLHttpRequest, exchange: Exchange | undefined): void {
  if (!exchange) return;
  const release = exchange.hold();
  const progressed = guarded(() => {
    resume(exchange.cause);
    const streams = request.readyState === HEADERS_RECEIVED && request.getResponseHeader('content-type')?.includes('event-stream');
    if (streams) release();
    if (request.readyState === request.DONE) noteBody(request.response);
  });
  const ended = guarded(() => {
    request.removeEventListener('readystatechange', progressed);
    request.removeEventListener('loadend', ended);
    release();
    exchange.end(request.status || undefined, request.status ? undefined : 'failed or aborted');
  });
  request.addEventListener('readystatechange', progressed);
  request.addEventListener('loadend', ended);
}
