module.exports = () => ({ name: 'squiggle', visitor: {} });
