// Style props, as Yoga takes them.
import Yoga from 'yoga-layout';

let config;

export function newYogaNode(scale) {
  if (!config) {
    config = Yoga.Config.create();
    config.setPointScaleFactor(scale);
    // React Native keeps Yoga's old departures from the CSS standard.
    config.setErrata(Yoga.ERRATA_ALL);
  }
  return Yoga.Node.create(config);
}

const SETTERS = {};
const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

for (const [prop, method, prefix, initial] of [
  ['flexDirection', 'setFlexDirection', 'FLEX_DIRECTION', 'column'],
  ['justifyContent', 'setJustifyContent', 'JUSTIFY', 'flex-start'],
  ['alignItems', 'setAlignItems', 'ALIGN', 'stretch'],
  ['alignSelf', 'setAlignSelf', 'ALIGN', 'auto'],
  ['alignContent', 'setAlignContent', 'ALIGN', 'flex-start'],
  ['flexWrap', 'setFlexWrap', 'WRAP', 'nowrap'],
  ['position', 'setPositionType', 'POSITION_TYPE', 'relative'],
  ['overflow', 'setOverflow', 'OVERFLOW', 'visible'],
  ['display', 'setDisplay', 'DISPLAY', 'flex'],
  ['direction', 'setDirection', 'DIRECTION', 'inherit'],
  ['boxSizing', 'setBoxSizing', 'BOX_SIZING', 'border-box'],
]) {
  const constant = (value) => Yoga[`${prefix}_${value.replace('nowrap', 'no-wrap').replace('-', '_').toUpperCase()}`];
  SETTERS[prop] = (node, value) => node[method](constant(value ?? initial));
}

for (const prop of ['width', 'height', 'flexBasis']) {
  SETTERS[prop] = (node, value) => node[`set${capitalised(prop)}`](value ?? 'auto');
}
for (const prop of ['flex', 'flexGrow', 'flexShrink', 'minWidth', 'minHeight', 'maxWidth', 'maxHeight', 'aspectRatio']) {
  SETTERS[prop] = (node, value) => node[`set${capitalised(prop)}`](value === 'auto' ? NaN : (value ?? NaN));
}
for (const [prop, gutter] of Object.entries({ gap: 'ALL', rowGap: 'ROW', columnGap: 'COLUMN' })) {
  SETTERS[prop] = (node, value) => node.setGap(Yoga[`GUTTER_${gutter}`], value ?? NaN);
}

const SIDES = ['Left', 'Top', 'Right', 'Bottom', 'Start', 'End'];
const EDGES = {
  '': Yoga.EDGE_ALL,
  Inline: Yoga.EDGE_HORIZONTAL,
  Block: Yoga.EDGE_VERTICAL,
  ...Object.fromEntries([...SIDES, 'Horizontal', 'Vertical'].map((side) => [side, Yoga[`EDGE_${side.toUpperCase()}`]])),
};
for (const [side, edge] of Object.entries(EDGES)) {
  SETTERS[`margin${side}`] = (node, value) => node.setMargin(edge, value ?? NaN);
  SETTERS[`padding${side}`] = (node, value) => node.setPadding(edge, value ?? NaN);
  SETTERS[`border${side}Width`] = (node, value) => node.setBorder(edge, value ?? NaN);
  SETTERS[SIDES.includes(side) ? side.toLowerCase() : `inset${side}`] = (node, value) =>
    node.setPosition(edge, value === 'auto' ? NaN : (value ?? NaN));
}

export function applyStyle(node, before, props) {
  for (const prop in { ...before, ...props }) {
    if (before[prop] !== props[prop]) SETTERS[prop]?.(node, props[prop]);
  }
}
