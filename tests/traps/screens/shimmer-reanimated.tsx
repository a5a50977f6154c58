import { useEffect } from 'react';
import Reanimated, { useAnimatedStyle, useSharedValue, withRepeat, withTiming } from 'react-native-reanimated';

import { Counter, Page, styles } from '@/kit';

export default function ShimmerReanimatedTrap() {
  const offset = useSharedValue(0);
  const sweep = useAnimatedStyle(() => ({ transform: [{ translateX: offset.value }] }));
  useEffect(() => offset.set(withRepeat(withTiming(200, { duration: 400 }), -1, true)), [offset]);
  return (
    <Page>
      <Counter />
      <Reanimated.View testID="shimmer" style={[styles.box, sweep]} />
    </Page>
  );
}
