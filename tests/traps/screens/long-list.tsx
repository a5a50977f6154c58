import { useState } from 'react';
import { FlatList } from 'react-native';

import { Button, Out, Page, range } from '@/kit';

const ROWS = range(500);

export default function LongListTrap() {
  const [pressed, setPressed] = useState('none');
  // With no getItemLayout the list grows as it is scrolled: its apparent end is not its end.
  return (
    <Page>
      <Out name="pressed" value={pressed} />
      <FlatList
        testID="list"
        data={ROWS}
        keyExtractor={String}
        renderItem={({ item }) => (
          <Button testID={`row-${item}`} title={`Row ${item}`} onPress={() => setPressed(String(item))} />
        )}
      />
    </Page>
  );
}
