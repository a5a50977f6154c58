import { useEffect, useState, type ReactNode } from 'react';
import { Pressable, StyleSheet, View } from 'react-native';
import Animated, { useAnimatedStyle, useSharedValue, withTiming } from 'react-native-reanimated';
import { scheduleOnRN } from 'react-native-worklets';

import { colors, layout } from '@/lib/theme';

const TRAVEL = 420;
const TIMING = { duration: 300 };

type Props = { open: boolean; onClose: () => void; testID: string; children: ReactNode };

export function BottomSheet({ open, onClose, testID, children }: Props) {
  // The sheet stays mounted until it has slid out.
  const [mounted, setMounted] = useState(open);
  if (open && !mounted) setMounted(true);
  const progress = useSharedValue(0);

  useEffect(() => {
    if (!mounted) return;
    progress.value = withTiming(open ? 1 : 0, TIMING, (finished) => {
      if (finished && !open) scheduleOnRN(setMounted, false);
    });
  }, [open, mounted, progress]);

  const fade = useAnimatedStyle(() => ({ opacity: progress.value }));
  const slide = useAnimatedStyle(() => ({ transform: [{ translateY: (1 - progress.value) * TRAVEL }] }));

  if (!mounted) return null;
  return (
    <View style={[StyleSheet.absoluteFill, styles.overlay]}>
      <Animated.View style={[StyleSheet.absoluteFill, styles.scrim, fade]}>
        <Pressable aria-label="Close" onPress={onClose} style={layout.fill} />
      </Animated.View>
      <Animated.View testID={testID} style={[layout.sheet, slide]}>
        {children}
      </Animated.View>
    </View>
  );
}

const styles = StyleSheet.create({
  overlay: { justifyContent: 'flex-end', overflow: 'hidden' },
  scrim: { backgroundColor: colors.scrim },
});
