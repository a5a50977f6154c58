import { useState } from 'react';
import { ScrollView, SectionList, Text, View } from 'react-native';

import { Button, Out, Page, range } from '@/kit';

const SECTIONS = ['A', 'B', 'C'].map((title) => ({ title, data: range(8).map((row) => `${title}${row}`) }));

export default function NestedListsTrap() {
  const [pressed, setPressed] = useState<string[]>([]);
  const row = (name: string) => <Button key={name} title={name} onPress={() => setPressed([...pressed, name])} />;
  return (
    <Page>
      <Out name="pressed" value={pressed.join() || 'none'} />
      <View style={{ height: 240 }}>
        <ScrollView testID="outer">
          <Text style={{ height: 70 }}>Top</Text>
          <ScrollView nestedScrollEnabled style={{ height: 100, flexGrow: 0 }}>
            {range(40).map((number) => row(`Inner ${number}`))}
          </ScrollView>
          <Text style={{ height: 400 }}>Bottom</Text>
        </ScrollView>
      </View>
      <View style={{ height: 240 }}>
        <SectionList
          testID="sections"
          sections={SECTIONS}
          stickySectionHeadersEnabled
          initialNumToRender={30}
          contentContainerStyle={{ paddingBottom: 60 }}
          renderSectionHeader={({ section }) => <Text style={{ height: 60, backgroundColor: 'silver' }}>{section.title}</Text>}
          renderItem={({ item }) => row(item)}
        />
        <View style={{ position: 'absolute', left: 0, right: 0, bottom: 0, height: 60, backgroundColor: '#fffc' }} />
      </View>
    </Page>
  );
}
