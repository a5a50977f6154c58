const { posix } = require('node:path');

const IDENTITY_FILE = '.squiggle/local/identity.json';

/**
 * Has the entry file load this copy's token and port, for an app that a person starts.
 *
 * Metro shares transformed files between all clones on a machine, so an inlined value could be another
 * clone's. A file is keyed by its content. Metro takes a `require` inside `try` as optional, so the app
 * also builds where Squiggle has never run.
 */
exports.identity = function identity({ api, program, file }) {
  const entry = program.get('body').find(({ node }) => importedBy(node) === 'squiggle-rn/register');
  if (!entry || file.startsWith('../')) return;
  const request = JSON.stringify(`./${posix.relative(`/${posix.dirname(file)}`, `/${IDENTITY_FILE}`)}`);
  const load = api.template.statement.ast(`if (__DEV__) {
    globalThis.__squiggleIdentity = function () { try { return require(${request}); } catch (error) {} };
  }`);
  // Babel sorts statements by this. Imports rise to 3, and the SDK starts among them.
  load._blockHoist = 4;
  entry.insertBefore(load);
};

const importedBy = ({ source, expression }) =>
  expression?.callee?.name === 'require' ? expression.arguments[0]?.value : source?.value;
