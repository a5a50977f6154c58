import { useState } from 'react';
import { ScrollView, View } from 'react-native';

import { Button, Out, Page, range, useCounters } from '@/kit';

export default function UnseenTrap() {
  const [counters, bump] = useCounters('count');
  const [pressed, setPressed] = useState('none');
  function press(row: number) {
    bump('count');
    setPressed(String(row));
  }
  return (
    <Page>
      {counters}
      <Out name="pressed" value={pressed} />
      <View style={{ height: 150 }}>
        <ScrollView testID="list">
          {range(12).map((row) => (
            <Button key={row} testID={`row-${row}`} title={`Row ${row}`} onPress={() => press(row)} />
          ))}
        </ScrollView>
      </View>
    </Page>
  );
}
