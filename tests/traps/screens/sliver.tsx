import { ScrollView, View } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

export default function SliverTrap() {
  const [counters, bump] = useCounters('count');
  return (
    <Page>
      {counters}
      <View style={{ height: 300 }}>
        <ScrollView testID="list">
          <View style={{ height: 295 }} />
          <Button testID="target" title="Target" onPress={() => bump('count')} />
          <View style={{ height: 300 }} />
        </ScrollView>
      </View>
    </Page>
  );
}
