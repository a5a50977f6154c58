import { useState } from 'react';
import { Animated } from 'react-native';

import { Button, Out, Page, styles } from '@/kit';
import { SHEET_HEIGHT, SLIDE_MS, useSheetButtons } from '@/kit/sheet';

export default function SheetAnimatedTrap() {
  const [counters, buttons] = useSheetButtons();
  const [offset] = useState(() => new Animated.Value(SHEET_HEIGHT));
  const [state, setState] = useState('closed');
  function open() {
    setState('moving');
    Animated.timing(offset, { toValue: 0, duration: SLIDE_MS, useNativeDriver: false }).start(() => setState('open'));
  }
  return (
    <Page>
      {counters}
      <Out name="sheet" value={state} />
      <Button testID="open" title="Open" onPress={open} />
      <Animated.View testID="sheet" style={[styles.sheet, { transform: [{ translateY: offset }] }]}>
        {buttons}
      </Animated.View>
    </Page>
  );
}
