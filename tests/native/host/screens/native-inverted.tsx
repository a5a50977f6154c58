import { useState } from 'react';
import { FlatList } from 'react-native';

import { Button, Out, Page, range } from '@/kit';

export default function NativeInverted() {
  const [pressed, setPressed] = useState('none');
  return (
    <Page>
      <Out name="pressed" value={pressed} />
      <FlatList
        testID="list"
        inverted
        data={range(80)}
        renderItem={({ item }) => <Button testID={`row-${item}`} title={`Row ${item}`} onPress={() => setPressed(`${item}`)} />}
      />
    </Page>
  );
}
