import { ScrollView, Text, View } from 'react-native';

import { Button, Input, Page, useCounters } from '@/kit';

export default function NativeResponders() {
  const [counters, bump] = useCounters('sent', 'captured');
  return (
    <Page>
      {counters}
      <Text testID="inert">Nothing listens here</Text>
      <View onStartShouldSetResponderCapture={() => true} onResponderRelease={() => {}}>
        <Button testID="captured" title="Captured" onPress={() => bump('captured')} />
      </View>
      <ScrollView testID="form">
        <Input testID="message" />
        <Button testID="send" title="Send" onPress={() => bump('sent')} />
        <View style={{ height: 2000 }} />
      </ScrollView>
    </Page>
  );
}
