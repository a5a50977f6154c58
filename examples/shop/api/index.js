const { json } = require('node:stream/consumers');
const { routes } = require('./routes');
const { ApiError } = require('./errors');

async function readBody(request) {
  if (request.method === 'GET') return {};
  try {
    return (await json(request)) ?? {};
  } catch {
    throw new ApiError(400, 'The request body is not JSON.');
  }
}

async function answer(request, response) {
  const url = new URL(request.url, 'http://localhost');
  const handler = routes[`${request.method} ${url.pathname}`];
  if (!handler) throw new ApiError(404, 'There is no such endpoint.');
  return handler({
    query: url.searchParams,
    body: await readBody(request),
    token: request.headers.authorization?.replace(/^Bearer /, ''),
    response,
  });
}

function send(response, status, body) {
  if (response.headersSent) return;
  response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
  response.end(JSON.stringify(body));
}

/** Answers requests under /api/ and hands all others to `middleware`. */
function withApi(middleware) {
  return (request, response, next) => {
    if (!request.url.startsWith('/api/')) return middleware(request, response, next);
    answer(request, response).then(
      (body) => send(response, 200, body),
      (error) => send(response, error.status ?? 500, { message: error.message }),
    );
  };
}

module.exports = { withApi };
