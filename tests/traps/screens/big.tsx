import { useLocalSearchParams } from 'expo-router';
import { memo, useState } from 'react';
import { ScrollView, Text, View } from 'react-native';

import { Button, Page, range, styles } from '@/kit';

const HOST_NODES_PER_ROW = 5;

const BigRow = memo(function BigRow({ row, value }: { row: number; value: number }) {
  return (
    <View testID={`row-${row}`} style={styles.row}>
      <Text>Row {row}</Text>
      <Text>In stock</Text>
      <View>
        <Text testID={`value-${row}`}>value: {value}</Text>
      </View>
    </View>
  );
});

export default function BigTrap() {
  const { nodes = '5000' } = useLocalSearchParams<{ nodes?: string }>();
  const [value, setValue] = useState(0);
  return (
    <Page>
      <Button testID="change" title="Change" onPress={() => setValue(value + 1)} />
      <ScrollView testID="list">
        {range(Number(nodes) / HOST_NODES_PER_ROW).map((row) => (
          <BigRow key={row} row={row} value={row === 3 ? value : 0} />
        ))}
      </ScrollView>
    </Page>
  );
}
