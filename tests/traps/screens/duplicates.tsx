import { Text, View } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

export default function DuplicatesTrap() {
  const [counters, bump] = useCounters('upper', 'lower', 'saves');
  // Reversed, so that reading order is not the order of the tree.
  return (
    <Page>
      <View style={{ flexDirection: 'column-reverse', gap: 8 }}>
        <View testID="footer">
          <Button title="Help" onPress={() => bump('lower')} />
        </View>
        <View testID="header">
          <Button title="Help" onPress={() => bump('upper')} />
        </View>
      </View>
      <Text role="heading">Save</Text>
      <Button title="Save" onPress={() => bump('saves')} />
      {counters}
    </Page>
  );
}
