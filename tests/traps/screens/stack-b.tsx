import { Text } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

export default function StackBTrap() {
  const [counters, bump] = useCounters('b');
  return (
    <Page>
      <Text>Screen B</Text>
      <Button testID="next" title="Next" onPress={() => bump('b')} />
      {counters}
    </Page>
  );
}
