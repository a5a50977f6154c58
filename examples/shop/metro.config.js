const { getDefaultConfig } = require('expo/metro-config');
const { withApi } = require('./api');

const config = getDefaultConfig(__dirname);

// Metro serves the shop's API too, so there is no second server to start.
config.server.enhanceMiddleware = withApi;

module.exports = config;
