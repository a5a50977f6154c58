import { useState } from 'react';
import { Text } from 'react-native';

import { Button, Out, Page } from '@/kit';

// Each awkward name is followed by one that it would match as a pattern.
const IDS = ['item[0]', 'item0'];
const TEXTS = ['Name (A-Z)', 'Name A-Z', '$9.99 (2)', '$9x99 2', '+33 France', '33 France'];

export default function LiteralTrap() {
  const [pressed, setPressed] = useState('none');
  return (
    <Page>
      <Out name="pressed" value={pressed} />
      {IDS.map((id) => (
        <Button key={id} testID={id} title="Item" onPress={() => setPressed(id)} />
      ))}
      {TEXTS.map((text) => (
        <Button key={text} title={text} onPress={() => setPressed(text)} />
      ))}
      <Text testID="decomposed">{'Cafe\u0301'}</Text>
      <Text testID="spaced">{'Two \n  words'}</Text>
    </Page>
  );
}
