import { memo } from 'react';
import { Text } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

function Wasteful() {
  return <Text>Wasteful</Text>;
}

const Thrifty = memo(function Thrifty() {
  return <Text>Thrifty</Text>;
});

export default function RerendersTrap() {
  const [counters, bump] = useCounters('count');
  return (
    <Page>
      {counters}
      <Button testID="add" title="Add" onPress={() => bump('count')} />
      <Wasteful />
      <Thrifty />
    </Page>
  );
}
