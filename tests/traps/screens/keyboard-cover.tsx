import { View } from 'react-native';

import { Button, Input, Page, useCounters } from '@/kit';

export default function KeyboardCoverTrap() {
  const [counters, bump] = useCounters('count');
  return (
    <Page>
      <Input testID="message" placeholder="Message" />
      {counters}
      <View style={{ flex: 1 }} />
      <Button testID="tab" role="tab" title="Profile" onPress={() => bump('count')} />
    </Page>
  );
}
