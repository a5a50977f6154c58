import { View } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

export default function HiddenTrap() {
  const [counters, bump] = useCounters('count');
  const press = () => bump('count');
  return (
    <Page>
      {counters}
      <View style={{ opacity: 0 }}>
        <Button testID="transparent" title="Transparent" onPress={press} />
      </View>
      <View style={{ display: 'none' }}>
        <Button testID="undisplayed" title="Undisplayed" onPress={press} />
      </View>
      <View style={{ height: 0, overflow: 'hidden' }}>
        <Button testID="collapsed" title="Collapsed" onPress={press} />
      </View>
      <View style={{ transform: [{ translateX: 2000 }] }}>
        <Button testID="offscreen" title="Offscreen" onPress={press} />
      </View>
      <View style={{ opacity: 0.3 }}>
        <Button testID="faint" title="Faint" onPress={press} />
      </View>
    </Page>
  );
}
