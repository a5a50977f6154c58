const { randomBytes } = require('node:crypto');
const { products, deliveryOptions, promos } = require('./catalogue');
const { ApiError } = require('./errors');

const DEMO_USER = { id: 'user-1', name: 'Ada', email: 'ada@example.com' };
const DEMO_PASSWORD = 'correct-horse';
const DECLINED_CARD = '4000000000000002';
const MAX_SESSIONS = 1000;

// Orders belong to a sign-in, not to the user, so devices that run side by side stay apart.
const sessions = new Map();

function signedIn(handler) {
  return (request) => {
    const session = sessions.get(request.token);
    if (!session) throw new ApiError(401, 'Please sign in again.');
    return handler(request, session);
  };
}

function required(value, status, message) {
  if (!value) throw new ApiError(status, message);
  return value;
}

function findProduct(id) {
  return required(products[Number(id) - 1], 404, 'We no longer sell this product.');
}

function findPromo(code) {
  const wanted = String(code).trim().toUpperCase();
  const promo = promos.find((candidate) => candidate.code === wanted);
  return required(promo, 404, 'That code is not valid.');
}

function signIn({ body }) {
  const email = String(body.email).trim().toLowerCase();
  if (email !== DEMO_USER.email || body.password !== DEMO_PASSWORD) {
    throw new ApiError(401, 'Wrong email or password.');
  }
  if (sessions.size >= MAX_SESSIONS) sessions.delete(sessions.keys().next().value);
  const token = randomBytes(24).toString('hex');
  sessions.set(token, { orders: [] });
  return { token, user: DEMO_USER };
}

function searchProducts({ query }) {
  const term = (query.get('q') ?? '').toLowerCase();
  return products.filter((product) => product.name.toLowerCase().includes(term));
}

function describeProduct({ query }) {
  const product = findProduct(query.get('id'));
  const description = `A ${product.category.toLowerCase()} staple, made in small batches and built to be used every day. Free returns for 30 days.`;
  return { ...product, description };
}

function placeOrder({ body }, { orders }) {
  required(body.items?.length, 400, 'Your cart is empty.');
  if (body.card === DECLINED_CARD) throw new ApiError(402, 'Your card was declined.');
  const option = deliveryOptions.find(({ id }) => id === body.delivery);
  const delivery = required(option, 400, 'Choose a delivery option.');
  const subtotal = body.items.reduce((sum, { id, quantity }) => sum + findProduct(id).price * quantity, 0);
  const discount = body.promo ? Math.round((subtotal * findPromo(body.promo).percent) / 100) : 0;
  const order = {
    id: 1001 + orders.length,
    itemCount: body.items.reduce((sum, { quantity }) => sum + quantity, 0),
    total: subtotal - discount + delivery.price,
    delivery,
    recipient: body.name,
  };
  orders.unshift(order);
  return order;
}

const routes = {
  'POST /api/login': signIn,
  'GET /api/products': signedIn(searchProducts),
  'GET /api/product': signedIn(describeProduct),
  'GET /api/delivery': signedIn(() => deliveryOptions),
  'POST /api/promo': signedIn(({ body }) => findPromo(body.code)),
  'GET /api/orders': signedIn((_request, session) => session.orders),
  'POST /api/orders': signedIn(placeOrder),
};

module.exports = { routes };
