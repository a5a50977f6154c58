import { useState } from 'react';
import { Alert } from 'react-native';

import { Button, Counter, Out, Page } from '@/kit';

export default function AlertTrap() {
  const [answer, setAnswer] = useState('none');
  function ask() {
    Alert.alert('Delete item?', 'This cannot be undone.', [
      { text: 'Cancel', style: 'cancel', onPress: () => setAnswer('cancel') },
      { text: 'Delete', style: 'destructive', onPress: () => setAnswer('delete') },
    ]);
  }
  return (
    <Page>
      <Out name="answer" value={answer} />
      <Button testID="ask" title="Ask" onPress={ask} />
      <Button testID="tell" title="Tell" onPress={() => Alert.alert('Saved')} />
      <Counter />
    </Page>
  );
}
