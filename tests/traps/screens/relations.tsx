import { useState } from 'react';
import { Pressable, Text, View } from 'react-native';

import { Button, Out, Page, range, styles } from '@/kit';

export default function RelationsTrap() {
  const [pressed, setPressed] = useState('none');
  const [corner, setCorner] = useState('none');
  return (
    <Page>
      <Out name="pressed" value={pressed} />
      <Out name="corner" value={corner} />
      {range(3).map((row) => (
        <View key={row} testID={`line-${row}`} style={styles.row}>
          {range(3).map((column) => (
            <View key={column} style={{ width: 80 }}>
              <Button
                testID={`grid/cell-${row}${column}`}
                title={row === 2 && column === 2 ? 'Centre' : 'Cell'}
                onPress={() => setPressed(`${row}${column}`)}
              />
            </View>
          ))}
        </View>
      ))}
      {['Tea', 'Coffee'].map((drink) => (
        <Pressable key={drink} testID="card" onPress={() => setPressed(drink)}>
          <Text>{drink}</Text>
          <View testID="footer">
            <Text>{`${drink.length} left`}</Text>
          </View>
        </Pressable>
      ))}
      <Pressable onPress={() => setPressed('square')} style={{ width: 57, height: 57, backgroundColor: '#cfe3ff' }} />
      <Text onPress={() => setPressed('essay')}>{'A long essay. '.repeat(15)}</Text>
      <View testID="pad" style={{ position: 'absolute', left: 0, right: 0, bottom: 0, height: '20%', flexDirection: 'row' }}>
        {['left', 'right'].map((side) => (
          <Pressable
            key={side}
            style={{ flex: 1, backgroundColor: '#ffe2b8' }}
            onPress={() => setCorner(side)}
            onLongPress={() => setCorner(`long ${side}`)}
          />
        ))}
      </View>
    </Page>
  );
}
