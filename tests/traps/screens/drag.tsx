import { useState } from 'react';
import { Animated, PanResponder, View } from 'react-native';

import { Out, Page, styles } from '@/kit';

const BOX_HEIGHT = 60;
const GAP = 100;
const TARGETS = ['start', 'inbox', 'archive'];

export default function DragTrap() {
  const [dropped, setDropped] = useState('none');
  const [offset] = useState(() => new Animated.Value(0));
  const [responder] = useState(() =>
    PanResponder.create({
      onStartShouldSetPanResponder: () => true,
      onPanResponderMove: (_event, { dy }) => offset.setValue(dy),
      onPanResponderRelease: (_event, { dy }) => {
        const slot = Math.round(dy / (BOX_HEIGHT + GAP));
        const inside = Math.abs(dy - slot * (BOX_HEIGHT + GAP)) <= BOX_HEIGHT / 2;
        setDropped((inside && TARGETS[slot]) || 'nowhere');
        offset.setValue(0);
      },
    }),
  );
  return (
    <Page>
      <Out name="dropped" value={dropped} />
      <View style={{ gap: GAP }}>
        <Animated.View
          testID="handle"
          style={[styles.box, { zIndex: 1, transform: [{ translateY: offset }] }]}
          {...responder.panHandlers}
        />
        <View testID="inbox" style={styles.box} />
        <View testID="archive" style={styles.box} />
      </View>
    </Page>
  );
}
