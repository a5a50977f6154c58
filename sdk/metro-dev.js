// For a development server that Squiggle starts: no file cached before the plugin came, or changed, is served.
module.exports = require('./app-config').appConfig('development');
