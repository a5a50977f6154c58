import { request } from 'node:http';

export function assertLoopback(url) {
  const { hostname } = new URL(url);
  if (!['127.0.0.1', 'localhost', '[::1]'].includes(hostname)) throw new Error(`The host reaches loopback only, not ${hostname}`);
}

/** One HTTP exchange, which calls `end` exactly once unless it is aborted. Returns how to abort it. */
export function exchange(app, { url, method, headers, body }, { head, data, end }) {
  let outgoing;
  const abort = () => {
    app.sockets.delete(abort);
    outgoing?.destroy();
  };
  const finish = (error) => app.sockets.delete(abort) && end(error);
  app.sockets.add(abort);
  try {
    assertLoopback(url);
    outgoing = request(url, { method, headers: Object.fromEntries(headers) }, (response) => {
      head(response);
      response.on('data', data).on('end', finish).on('error', finish);
    });
    outgoing.on('error', finish).end(body ?? undefined);
  } catch (error) {
    app.loop.onMain(() => finish(error));
  }
  return abort;
}
