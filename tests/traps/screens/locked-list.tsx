import { ScrollView, View } from 'react-native';

import { Button, Page, range, useCounters } from '@/kit';

export default function LockedListTrap() {
  const [counters, bump] = useCounters('count', 'scrolls');
  return (
    <Page>
      {counters}
      <View style={{ height: 150 }}>
        <ScrollView testID="list" scrollEnabled={false} scrollEventThrottle={16} onScroll={() => bump('scrolls')}>
          {range(12).map((row) => (
            <Button key={row} testID={`row-${row}`} title={`Row ${row}`} onPress={() => bump('count')} />
          ))}
        </ScrollView>
      </View>
    </Page>
  );
}
