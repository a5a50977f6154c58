import Reanimated, { useAnimatedStyle, useSharedValue, withTiming } from 'react-native-reanimated';

import { Button, Page, styles } from '@/kit';
import { SHEET_HEIGHT, SLIDE_MS, useSheetButtons } from '@/kit/sheet';

export default function SheetReanimatedTrap() {
  const [counters, buttons] = useSheetButtons();
  const offset = useSharedValue(SHEET_HEIGHT);
  const slide = useAnimatedStyle(() => ({ transform: [{ translateY: offset.value }] }));
  // Nothing here commits while the sheet moves, so only its rect gives the movement away.
  const open = () => offset.set(withTiming(0, { duration: SLIDE_MS }));
  return (
    <Page>
      {counters}
      <Button testID="open" title="Open" onPress={open} />
      <Reanimated.View testID="sheet" style={[styles.sheet, slide]}>
        {buttons}
      </Reanimated.View>
    </Page>
  );
}
