import { useEffect, useState } from 'react';
import { Animated } from 'react-native';

import { Counter, Page, styles } from '@/kit';

export default function ShimmerAnimatedTrap() {
  const [opacity] = useState(() => new Animated.Value(0.2));
  useEffect(() => {
    const fadeTo = (toValue: number) => Animated.timing(opacity, { toValue, duration: 400, useNativeDriver: false });
    const loop = Animated.loop(Animated.sequence([fadeTo(1), fadeTo(0.2)]));
    loop.start();
    return () => loop.stop();
  }, [opacity]);
  return (
    <Page>
      <Counter />
      <Animated.View testID="shimmer" style={[styles.box, { opacity }]} />
    </Page>
  );
}
