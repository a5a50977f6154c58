// What a flow's scripts can see. The value of this file is the function that runs one script.
(() => {
  const { parse, stringify } = JSON;
  const askParent = globalThis.ask;
  const ask = (question) => parse(askParent(stringify(question)));
  // Made by `Function`, so that scripts see globals alone. In strict code, `var` does not outlive `eval`.
  const run = Function('"use strict"; return eval(arguments[0]);');
  delete globalThis.ask;

  const request = (url, options = {}) => {
    const response = ask({ http: { ...options, url: String(url) } });
    if (response.error) throw new Error(response.error);
    return response;
  };
  const http = { request };
  for (const method of ['get', 'post', 'put', 'delete']) {
    http[method] = (url, options) => request(url, { ...options, method });
  }

  const show = (value) => (value?.constructor === Object || Array.isArray(value) ? stringify(value) : String(value));
  const log = (...values) => void ask({ log: values.map(show).join(' ').slice(0, 2000) });

  const madeUp = (what, length = 8) => ask({ madeUp: [what, Math.min(Number(length) || 0, 10000)] });
  const only = (name, members) =>
    new Proxy(members, {
      get(target, key) {
        if (typeof key === 'symbol' || key in target) return target[key];
        throw new Error(`${name}.${key} is not supported; there are ${Object.keys(target).join(', ')}`);
      },
    });
  const providers = {
    name: {
      firstName: () => madeUp('name').split(' ')[0],
      lastName: () => madeUp('name').split(' ')[1],
      fullName: () => madeUp('name'),
      name: () => madeUp('name'),
      username: () => madeUp('text'),
    },
    internet: {
      emailAddress: () => madeUp('email'),
      safeEmailAddress: () => madeUp('email'),
      username: () => madeUp('text'),
      password: () => `${madeUp('text', 10)}A${madeUp('number', 3)}`,
    },
    address: { city: () => madeUp('city'), cityName: () => madeUp('city'), country: () => madeUp('country') },
    color: { name: () => madeUp('color') },
    lorem: { word: () => madeUp('text', 6), characters: (length) => madeUp('text', length) },
    number: {
      digits: (length) => madeUp('number', length),
      numberBetween: (least, limit) => least + Math.floor(Math.random() * (limit - least)),
    },
  };
  const faker = only(
    'faker',
    Object.fromEntries(Object.entries(providers).map(([name, all]) => [name, () => only(`faker.${name}()`, all)])),
  );

  const maestro = {};
  Object.assign(globalThis, {
    output: {},
    maestro,
    http,
    faker,
    json: (text) => parse(text),
    relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
    console: { log, info: log, warn: log, error: log, debug: log },
  });

  // Any other name is a variable of the flow, or else undefined.
  let variables = {};
  const names = new Proxy(Object.prototype, {
    has: () => true,
    get: (inherited, name) => (Object.hasOwn(variables, name) ? variables[name] : inherited[name]),
  });
  Object.setPrototypeOf(globalThis, names);

  return (line) => {
    const given = parse(line);
    variables = given.variables;
    Object.assign(maestro, { platform: given.platform, copiedText: given.copiedText });
    try {
      const value = run(given.code);
      // Nothing runs after the script has returned, so a promise would stay pending and count as true.
      if (value instanceof Promise) throw new Error('scripts are synchronous, and this one returned a promise');
      return stringify({ value: String(value) });
    } catch (error) {
      const line = /<input>:(\d+)/.exec(error?.stack ?? '')?.[1];
      const where = line && given.code.trim().includes('\n') ? ` (line ${line})` : '';
      return stringify({ error: `${String(error).slice(0, 2000)}${where}` });
    }
  };
})();
