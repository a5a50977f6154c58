const { join } = require('node:path');

const { getDefaultConfig, mergeConfig } = require('@react-native/metro-config');

const { withApi } = require('./api');

module.exports = mergeConfig(getDefaultConfig(__dirname), {
  transformer: { unstable_allowRequireContext: true },
  server: { enhanceMiddleware: withApi },
  resolver: {
    // The trap screens are written for the example, where `@/` is its source folder.
    resolveRequest: (context, name, platform) =>
      context.resolveRequest(context, name.startsWith('@/') ? join(__dirname, name.slice(2)) : name, platform),
  },
});
