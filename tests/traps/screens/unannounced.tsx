import { useRef, useState } from 'react';
import { Text, type TextInput, View } from 'react-native';

import { apiUrl, Button, Input, Page, range, styles } from '@/kit';

// Each round leaves a gap in which the app could be taken for settled.
const ROUNDS = 5;
const FACE = [styles.box, { backgroundColor: 'transparent', backfaceVisibility: 'hidden' }] as const;

/** Changes that no commit, timer or request announces. */
export default function UnannouncedTrap() {
  const input = useRef<TextInput>(null);
  const [boxes, setBoxes] = useState(0);
  const [idle, setIdle] = useState(false);
  const whenIdle = (left: number) => requestIdleCallback(() => (left ? whenIdle(left - 1) : setIdle(true)));
  return (
    <Page>
      <Input testID="message" ref={input} />
      <Button testID="send" title="Send" onPress={() => input.current?.clear()} />
      <Button testID="measure" title="Measure" onPress={() => setBoxes(1)} />
      <Button testID="idle" title="Idle" onPress={() => whenIdle(ROUNDS)} />
      <Button testID="logs" title="Logs" onPress={() => fetch(apiUrl('/logs').replace('/api', '')).catch(() => {})} />
      {range(boxes).map((box) => (
        <View key={box} style={{ height: 1 }} onLayout={() => box <= ROUNDS && setBoxes(box + 1)} />
      ))}
      {boxes > ROUNDS && <Text>Too long</Text>}
      {idle && <Text>Done when idle</Text>}
      <View style={FACE}>
        <Text>Question</Text>
      </View>
      <View style={[FACE, { transform: [{ rotateY: '180deg' }] }]}>
        <Text>Answer</Text>
      </View>
    </Page>
  );
}
