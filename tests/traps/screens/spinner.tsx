import { ActivityIndicator } from 'react-native';

import { Counter, Page } from '@/kit';

export default function SpinnerTrap() {
  return (
    <Page>
      <Counter />
      <ActivityIndicator testID="spinner" />
    </Page>
  );
}
