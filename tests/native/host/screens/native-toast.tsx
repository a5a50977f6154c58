import { View } from 'react-native';

import { Button, Page, useCounters } from '@/kit';

/** LogBox's toasts appear over `low`. */
export default function NativeToast() {
  const [counters, bump] = useCounters('count');
  const complain = () => {
    console.warn('A warning');
    console.error('An error');
  };
  return (
    <Page>
      {counters}
      <Button testID="complain" title="Complain" onPress={complain} />
      <View style={{ position: 'absolute', left: 40, right: 40, bottom: 58 }}>
        <Button testID="low" title="Low" onPress={() => bump('count')} />
      </View>
    </Page>
  );
}
