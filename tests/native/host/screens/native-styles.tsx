import { useRef, useState } from 'react';
import { Text, TextInput, View } from 'react-native';
import Animated, { useAnimatedStyle, useDerivedValue, useSharedValue, withTiming } from 'react-native-reanimated';
import { scheduleOnRN } from 'react-native-worklets';

import { Button, Input, Page } from '@/kit';

/** Changes that React never commits. */
export default function NativeStyles() {
  const [late, setLate] = useState(false);
  const written = useRef<View>(null);
  const input = useRef<TextInput>(null);
  const progress = useSharedValue(0);
  const remaining = useDerivedValue(() => 1 - progress.value);
  const fadeIn = useAnimatedStyle(() => ({ opacity: progress.value }));
  const fadeOut = useAnimatedStyle(() => ({ opacity: remaining.value }));
  const fade = () => progress.set(withTiming(1, { duration: 400 }, () => scheduleOnRN(setLate, true)));
  return (
    <Page>
      <Button testID="fade" title="Fade" onPress={fade} />
      <Animated.Text style={fadeIn}>Arriving</Animated.Text>
      <Animated.Text style={fadeOut}>Leaving</Animated.Text>
      {late && <Text>After the fade</Text>}
      <Button testID="hide" title="Hide" onPress={() => written.current?.setNativeProps({ style: { opacity: 0 } })} />
      <View ref={written}>
        <Text>Written</Text>
      </View>
      <Input ref={input} testID="draft" />
      <Button testID="clear" title="Clear" onPress={() => input.current?.clear()} />
    </Page>
  );
}
