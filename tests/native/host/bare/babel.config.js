module.exports = { presets: ['module:@react-native/babel-preset'], plugins: ['squiggle-rn/babel'] };
