// Evaluated in the page: copies what its origin has stored to JSON, and back.
(() => {
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  const packAll = (values) => Promise.all(Array.from(values, pack));
  const packBytes = (buffer) => Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join('');
  const unpackBytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0)).buffer;

  /** A `[type, ...data]` list. Throws on what cannot leave the browser, such as a CryptoKey. */
  async function pack(value) {
    if (value === undefined) return ['undefined'];
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return ['json', value];
    const type = value.constructor.name;
    if (type === 'Number' || type === 'BigInt') return [type, String(value)];
    if (type === 'Date') return [type, value.getTime()];
    if (type === 'Array' || type === 'Set' || type === 'Map') return [type, await packAll(value)];
    if (type === 'Object') return [type, await packAll(Object.entries(value))];
    if (type === 'ArrayBuffer') return [type, packBytes(value)];
    if (type === 'Blob') return [type, packBytes(await value.arrayBuffer()), value.type];
    if (ArrayBuffer.isView(value)) return [type, packBytes(value.slice().buffer)];
    throw new Error(`A stored ${type} cannot be copied.`);
  }

  function unpack([type, data, mediaType]) {
    if (type === 'undefined' || type === 'json') return data;
    if (type === 'Number' || type === 'BigInt') return globalThis[type](data);
    if (type === 'Date') return new Date(data ?? NaN);
    if (type === 'Array') return data.map(unpack);
    if (type === 'Set' || type === 'Map') return new globalThis[type](data.map(unpack));
    if (type === 'Object') return Object.fromEntries(data.map(unpack));
    if (type === 'ArrayBuffer') return unpackBytes(data);
    if (type === 'Blob') return new Blob([unpackBytes(data)], { type: mediaType });
    return new globalThis[type](unpackBytes(data));
  }

  async function saveStore(store) {
    const indexes = Array.from(store.indexNames, (name) => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return { name, keyPath, unique, multiEntry };
    });
    const rows = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    const { name, keyPath, autoIncrement } = store;
    return { name, keyPath, autoIncrement, indexes, rows: await pack(rows) };
  }

  async function saveDatabase({ name }) {
    const database = await result(indexedDB.open(name));
    try {
      const stores = Array.from(database.objectStoreNames, (store) =>
        saveStore(database.transaction(store).objectStore(store)),
      );
      return { name, version: database.version, stores: await Promise.all(stores) };
    } finally {
      database.close();
    }
  }

  async function restoreDatabase({ name, version, stores }) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const saved of stores) {
        const store = opening.result.createObjectStore(saved.name, saved);
        for (const index of saved.indexes) store.createIndex(index.name, index.keyPath, index);
        const [keys, values] = unpack(saved.rows);
        values.forEach((value, row) => store.put(value, saved.keyPath === null ? keys[row] : undefined));
      }
    };
    (await result(opening)).close();
  }

  const entries = (storage) =>
    Array.from({ length: storage.length }, (_, at) => [storage.key(at), storage.getItem(storage.key(at))]);

  return {
    async save() {
      const databases = await Promise.all((await indexedDB.databases()).map(saveDatabase));
      return JSON.stringify({ local: entries(localStorage), session: entries(sessionStorage), databases });
    },
    async restore({ local, session, databases }) {
      for (const [key, value] of local) localStorage.setItem(key, value);
      for (const [key, value] of session) sessionStorage.setItem(key, value);
      await Promise.all(databases.map(restoreDatabase));
    },
  };
})()
