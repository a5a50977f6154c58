import { useState } from 'react';
import { FlatList, Pressable, Text, View } from 'react-native';

import { Out, Page, range, styles } from '@/kit';

const CARDS = range(50);

export default function HorizontalListTrap() {
  const [pressed, setPressed] = useState('none');
  return (
    <Page>
      <Out name="pressed" value={pressed} />
      <View style={{ height: 60 }}>
        <FlatList
          horizontal
          testID="list"
          data={CARDS}
          keyExtractor={String}
          renderItem={({ item }) => (
            <Pressable testID={`card-${item}`} style={styles.box} onPress={() => setPressed(String(item))}>
              <Text>Card {item}</Text>
            </Pressable>
          )}
        />
      </View>
    </Page>
  );
}
