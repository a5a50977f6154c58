import { router } from 'expo-router';
import { Text } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

export default function StackATrap() {
  const [counters, bump] = useCounters('a');
  function next() {
    bump('a');
    router.push('/traps/stack-b');
  }
  return (
    <Page>
      <Text>Screen A</Text>
      <Button testID="next" title="Next" onPress={next} />
      {counters}
    </Page>
  );
}
