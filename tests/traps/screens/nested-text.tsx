import { Text } from 'react-native';

import { Page, useCounters } from '@/kit';

export default function NestedTextTrap() {
  const [counters, bump] = useCounters('terms', 'privacy');
  return (
    <Page>
      <Text testID="sentence">
        I accept the <Text onPress={() => bump('terms')}>Terms</Text> and the{' '}
        <Text onPress={() => bump('privacy')}>Privacy</Text> policy.
      </Text>
      {counters}
    </Page>
  );
}
