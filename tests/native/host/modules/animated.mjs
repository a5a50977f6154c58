// Animated's native driver. It moves the mounted views and leaves the shadow tree as it was.
import { FRAME_MS } from '../phones.mjs';
import { ignored, unmodelled } from '../unmodelled.mjs';

function interpolate({ inputRange, outputRange, extrapolateLeft, extrapolateRight }, input) {
  const at = Math.max(0, inputRange.slice(0, -1).findLastIndex((bound) => bound <= input));
  let part = (input - inputRange[at]) / (inputRange[at + 1] - inputRange[at] || 1);
  if (extrapolateLeft === 'clamp') part = Math.max(0, part);
  if (extrapolateRight === 'clamp') part = Math.min(1, part);
  return outputRange[at] + part * (outputRange[at + 1] - outputRange[at]);
}

/** Each makes a function from the time elapsed to the value, and whether that is the last. */
const DRIVERS = {
  frames:
    ({ frames, toValue }, from) =>
    (ms) => {
      const at = Math.floor(ms / FRAME_MS);
      return at >= frames.length - 1 ? [toValue, true] : [from + frames[at] * (toValue - from), false];
    },
  spring(config, from) {
    let [position, velocity, simulatedMs] = [from, config.initialVelocity, 0];
    return (ms) => {
      for (; simulatedMs < ms; simulatedMs++) {
        velocity += (config.stiffness * (config.toValue - position) - config.damping * velocity) / config.mass / 1000;
        position += velocity / 1000;
      }
      const resting =
        Math.abs(velocity) <= config.restSpeedThreshold && Math.abs(config.toValue - position) <= config.restDisplacementThreshold;
      return resting ? [config.toValue, true] : [position, false];
    };
  },
};

export function animated(app) {
  const nodes = new Map();
  const running = new Map();
  const events = new Set();

  const each = (tags) => Object.fromEntries(Object.entries(tags).map(([name, tag]) => [name, valueOf(tag)]));
  const fold = (combine) => (node) => node.input.map(valueOf).reduce(combine);
  const KINDS = {
    value: (node) => node.value + (node.offset ?? 0),
    interpolation: (node) => interpolate(node, valueOf(node.parent)),
    addition: fold((a, b) => a + b),
    subtraction: fold((a, b) => a - b),
    multiplication: fold((a, b) => a * b),
    division: fold((a, b) => a / b),
    transform: (node) => node.transforms.map(({ property, nodeTag, value }) => ({ [property]: value ?? valueOf(nodeTag) })),
    style: (node) => each(node.style),
    props: (node) => each(node.props),
  };
  const valueOf = (tag) => nodes.has(tag) ? KINDS[nodes.get(tag).type](nodes.get(tag)) : undefined;

  const paint = () => {
    for (const [tag, node] of nodes) {
      const view = app.tree.byTag.get(node.viewTag);
      if (view) view.driven = valueOf(tag).style ?? {};
    }
  };
  const set = (tag, value) => {
    const node = nodes.get(tag);
    if (!node) return;
    node.value = value;
    if (node.listened) app.emit('onAnimatedValueUpdate', { tag, value, offset: node.offset });
    paint();
  };
  const end = (id, finished) => {
    const animation = running.get(id);
    if (!running.delete(id)) return;
    const { value, offset } = animation.node;
    app.reply(animation.callback, { finished, value, offset });
  };
  const stopAll = (tag) => running.forEach(({ node }, id) => node === nodes.get(tag) && end(id, false));
  const assign = (tag, changes) => Object.assign(nodes.get(tag) ?? {}, changes);

  app.tree.observers.push((view, type, payload) => {
    for (const { viewTag, name, nativeEventPath, animatedValueTag } of events) {
      if (viewTag !== view.tag || name.replace(/^on/, 'top') !== type) continue;
      set(animatedValueTag, nativeEventPath.reduce((value, key) => value[key], payload));
    }
  });

  return {
    ...ignored('startOperationBatch', 'finishOperationBatch', 'disconnectAnimatedNodes', 'restoreDefaultValues'),
    ...ignored('connectAnimatedNodeToShadowNodeFamily'),
    queueAndExecuteBatchedOperations: undefined,
    createAnimatedNode: (tag, config) =>
      nodes.set(tag, KINDS[config.type] ? { ...config } : unmodelled(`an animated node of type ${config.type}`)),
    updateAnimatedNodeConfig: assign,
    dropAnimatedNode: (tag) => nodes.delete(tag),
    connectAnimatedNodes: (parent, child) => assign(child, { parent }),
    connectAnimatedNodeToView(tag, viewTag) {
      assign(tag, { viewTag });
      app.loop.onMain(paint);
    },
    disconnectAnimatedNodeFromView(tag, viewTag) {
      assign(tag, { viewTag: null });
      if (app.tree.byTag.has(viewTag)) app.tree.byTag.get(viewTag).driven = {};
    },
    getValue: (tag, callback) => app.reply(callback, valueOf(tag)),
    startListeningToAnimatedNodeValue: (tag) => assign(tag, { listened: true }),
    stopListeningToAnimatedNodeValue: (tag) => assign(tag, { listened: false }),
    setAnimatedNodeOffset: (tag, offset) => assign(tag, { offset }),
    setAnimatedNodeValue(tag, value) {
      stopAll(tag);
      set(tag, value);
    },
    stopAnimation: (id) => end(id, false),
    startAnimatingNode(id, tag, config, callback) {
      const node = nodes.get(tag);
      const from = node.value;
      const driver = DRIVERS[config.type] ?? unmodelled(`a native animation of type ${config.type}`);
      let [drive, started, left] = [driver(config, from), performance.now(), config.iterations ?? 1];
      const step = (now) => {
        if (!running.has(id)) return;
        const [value, last] = drive(now - started);
        set(tag, value);
        if (last && --left === 0) return end(id, true);
        if (last) [drive, started] = [driver(config, from), now];
        app.loop.onFrame(step);
      };
      running.set(id, { node, callback });
      app.loop.onFrame(step);
    },
    addAnimatedEventToView: (viewTag, name, mapping) => events.add({ viewTag, name, ...mapping }),
    removeAnimatedEventFromView: (viewTag, name) =>
      events.forEach((event) => event.viewTag === viewTag && event.name === name && events.delete(event)),
  };
}
