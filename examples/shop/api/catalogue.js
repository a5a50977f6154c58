const FINISHES = `Amber Ash Birch Brass Cedar Chalk Clay Cobalt Copper Coral Fern Flint Indigo
  Ivory Linen Maple Moss Oak Ochre Olive Pearl Sage Slate Teak Walnut`.split(/\s+/);

const KINDS = Object.entries({
  Kitchen: ['Mug', 'Teapot', 'Bowl', 'Tray', 'Jug'],
  Living: ['Lamp', 'Vase', 'Clock', 'Stool', 'Mirror'],
  Office: ['Notebook', 'Pen', 'Bookend', 'Shelf', 'Frame'],
  Garden: ['Planter', 'Lantern', 'Basket', 'Trowel', 'Bench'],
}).flatMap(([category, kinds]) => kinds.map((kind) => ({ category, kind })));

// Prices are in cents. Each pair of a finish and a kind appears exactly once.
const products = Array.from({ length: FINISHES.length * KINDS.length }, (_, index) => {
  const finish = FINISHES[index % FINISHES.length];
  const lap = Math.floor(index / FINISHES.length);
  const { category, kind } = KINDS[((index % FINISHES.length) * 7 + lap) % KINDS.length];
  return {
    id: index + 1,
    name: `${finish} ${kind}`,
    category,
    price: 999 + ((index * 13) % 60) * 100,
  };
});

const deliveryOptions = [
  { id: 'standard', name: 'Standard', estimate: '3 to 5 working days', price: 0 },
  { id: 'express', name: 'Express', estimate: 'Next working day', price: 799 },
  { id: 'pickup', name: 'Store pickup', estimate: 'Ready in 2 hours', price: 0 },
];

const promos = [{ code: 'SAVE10', percent: 10 }];

module.exports = { products, deliveryOptions, promos };
