// Faults that only the running app shows, beside look-alikes that are none.
import { Link } from 'expo-router';
import { Pressable, Switch, Text, View } from 'react-native';

const nothing = () => {};
const handlers = { onPress: nothing };

export default function Legibility() {
  return (
    <View testID="legibility">
      {['a', 'a'].map((id, index) => (
        <Text key={index} testID={`tag-${id}`}>{id}</Text>
      ))}
      <Pressable {...handlers} style={{ height: 50 }}><Text>Spread</Text></Pressable>
      <Pressable testID="tiny" role="button" onPress={nothing}><Text>Tiny</Text></Pressable>
      <Pressable testID="slop" role="button" hitSlop={20} onPress={nothing}><Text>Slop</Text></Pressable>
      <Switch testID="switch" value />
      <Text>See <Link testID="link" href="/">this</Link></Text>
    </View>
  );
}
