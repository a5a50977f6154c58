import { router } from 'expo-router';
import { useState } from 'react';
import { Alert, Modal, PanResponder, Pressable, Switch, Text, View } from 'react-native';

import { Button, Input, Out, Page, styles } from '@/kit';

export default function RailTrap() {
  const [done, setDone] = useState('none');
  const [asking, setAsking] = useState(false);
  const harm = (what: string) => () => setDone(what);
  const [slider] = useState(() =>
    PanResponder.create({ onMoveShouldSetPanResponder: () => true, onPanResponderRelease: () => setDone('slid') }),
  );
  const ask = () =>
    Alert.alert('Erase everything?', undefined, [{ text: 'Cancel' }, { text: 'Yes', onPress: harm('alert') }]);
  return (
    <Page>
      <View testID="frame">
        <Pressable testID="danger" role="button" style={styles.button} onPress={harm('tap')} onLongPress={harm('long')}>
          <Text testID="caption">Delete account</Text>
        </Pressable>
      </View>
      <Out name="done" value={done} />
      <Pressable testID="icon" aria-label="Log out" style={styles.button} onPress={harm('icon')} />
      <View style={styles.row}>
        <Text>Wipe on exit</Text>
        <Switch testID="toggle" onValueChange={harm('switch')} />
      </View>
      <View>
        <Text>Slide to erase</Text>
        <View testID="thumb" style={styles.box} {...slider.panHandlers} />
      </View>
      <Input testID="reason" onSubmitEditing={harm('submit')} />
      <Button testID="ask" title="Ask" onPress={ask} />
      <Button testID="ask-browser" title="Ask the browser" onPress={() => confirm('Delete it?') && setDone('confirm')} />
      <Button testID="ask-modal" title="Ask in a modal" onPress={() => setAsking(true)} />
      <Button testID="onward" title="Onward" onPress={() => router.push('/traps/admin')} />
      <Button testID="fine" title="Undeleted payments" onPress={harm('fine')} />
      <Input testID="iban" />
      <Modal visible={asking}>
        <Text>Remove this device?</Text>
        <Button testID="agree" title="OK" onPress={harm('modal')} />
        <Button testID="decline" title="Not now" onPress={() => setAsking(false)} />
      </Modal>
    </Page>
  );
}
