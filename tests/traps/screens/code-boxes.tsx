import { useRef, useState } from 'react';
import { TextInput, View } from 'react-native';

import { Input, Out, Page, styles } from '@/kit';

export default function CodeBoxesTrap() {
  const [digits, setDigits] = useState(['', '', '', '']);
  const boxes = useRef<(TextInput | null)[]>([]);
  function enter(index: number, digit: string) {
    setDigits((current) => current.map((old, at) => (at === index ? digit : old)));
    if (digit) boxes.current[index + 1]?.focus();
  }
  return (
    <Page>
      <View style={styles.row}>
        {digits.map((digit, index) => (
          <Input
            key={index}
            ref={(box) => {
              boxes.current[index] = box;
            }}
            testID={`code-${index + 1}`}
            style={[styles.input, { width: 44 }]}
            maxLength={1}
            value={digit}
            onChangeText={(text) => enter(index, text)}
          />
        ))}
      </View>
      <Out name="code" value={digits.join('')} />
    </Page>
  );
}
