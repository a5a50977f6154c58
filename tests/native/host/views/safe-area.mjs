import { screenRect } from '../geometry.mjs';

export function safeArea({ width, height, top, bottom }, frame = { x: 0, y: 0, width, height }) {
  const below = height - frame.y - frame.height;
  return { frame, insets: { top: Math.max(0, top - frame.y), bottom: Math.max(0, bottom - below), left: 0, right: 0 } };
}

export const safeAreaProvider = {
  laidOut(view) {
    const area = safeArea(view.app.phone, screenRect(view));
    if (!area.frame.height || JSON.stringify(area) === JSON.stringify(view.area)) return;
    view.area = area;
    view.emit('topInsetsChange', area);
  },
};

export const safeAreaView = {
  style(view) {
    const { props } = view.node;
    const { insets } = view.path().findLast((each) => each.area)?.area ?? safeArea(view.app.phone);
    const padding = (side, own) =>
      (own ?? props.paddingVertical ?? props.padding ?? 0) + (props.edges?.[side] === 'off' ? 0 : insets[side]);
    return { paddingTop: padding('top', props.paddingTop), paddingBottom: padding('bottom', props.paddingBottom) };
  },
};
