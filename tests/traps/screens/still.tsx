import { Text } from 'react-native';

import { Counter, Page } from '@/kit';

export default function StillTrap() {
  return (
    <Page>
      <Counter />
      <Text testID="price">$6.00</Text>
    </Page>
  );
}
