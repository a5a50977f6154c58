import { Text, View } from 'react-native';
import { Gesture, GestureDetector, GestureHandlerRootView, RectButton } from 'react-native-gesture-handler';

import { Button, Page, styles, useCounters } from '@/kit';

export default function NativeGesture() {
  const [counters, bump] = useCounters('taps', 'buttons', 'inner');
  const tap = Gesture.Tap()
    .runOnJS(true)
    .onEnd(() => bump('taps'));
  return (
    <GestureHandlerRootView>
      <Page>
        {counters}
        <GestureDetector gesture={tap}>
          <View testID="detector" style={styles.box} />
        </GestureDetector>
        <RectButton testID="rect" style={styles.box} onPress={() => bump('buttons')}>
          <Text>Rect</Text>
        </RectButton>
        <GestureDetector gesture={Gesture.Pan()}>
          <View>
            <Button testID="inner" title="Inner" onPress={() => bump('inner')} />
          </View>
        </GestureDetector>
      </Page>
    </GestureHandlerRootView>
  );
}
