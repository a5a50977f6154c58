import { Text } from 'react-native';

import { Page } from '@/kit';

export default function StaleTrap() {
  return (
    <Page>
      <Text testID="version">version: one</Text>
    </Page>
  );
}
