// A one-screen app that shows what a device did to it.
import 'squiggle-rn/register';
import { useEffect, useState } from 'react';
import { AppRegistry, Linking, Pressable, ScrollView, Text, TextInput, useColorScheme, View } from 'react-native';

function Probe() {
  const [taps, setTaps] = useState(0);
  const [holds, setHolds] = useState(0);
  const [text, setText] = useState('');
  const [submitted, setSubmitted] = useState('nothing');
  const [link, setLink] = useState('none');
  const [offset, setOffset] = useState(0);
  useEffect(() => {
    const listening = Linking.addEventListener('url', ({ url }) => setLink(url));
    return () => listening.remove();
  }, []);

  return (
    <View style={{ flex: 1, paddingTop: 60, paddingHorizontal: 20 }}>
      <Text>Probe ready</Text>
      <Pressable
        testID="count"
        role="button"
        style={{ height: 44 }}
        onPress={() => setTaps((count) => count + 1)}
        onLongPress={() => setHolds((count) => count + 1)}
      >
        <Text>Count</Text>
      </Pressable>
      <TextInput
        testID="field"
        style={{ height: 44 }}
        value={text}
        onChangeText={setText}
        onSubmitEditing={() => setSubmitted(text)}
      />
      <Text>{`taps ${taps}`}</Text>
      <Text>{`holds ${holds}`}</Text>
      <Text>{`submitted ${submitted}`}</Text>
      <Text>{`link ${link}`}</Text>
      <Text>{`scheme ${useColorScheme()}`}</Text>
      <Text>{`offset ${offset > 100 ? 'far' : 'near'}`}</Text>
      <ScrollView testID="list" onScroll={({ nativeEvent }) => setOffset(nativeEvent.contentOffset.y)}>
        <View style={{ height: 3000 }} />
        <Text>The end</Text>
      </ScrollView>
    </View>
  );
}

AppRegistry.registerComponent('main', () => Probe);
