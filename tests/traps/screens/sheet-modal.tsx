import { useState } from 'react';
import { Modal, View } from 'react-native';

import { Button, Out, Page, styles } from '@/kit';
import { useSheetButtons } from '@/kit/sheet';

export default function SheetModalTrap() {
  const [counters, buttons] = useSheetButtons();
  const [state, setState] = useState('closed');
  const close = () => setState('closed');
  return (
    <Page>
      <Button testID="open" title="Open" onPress={() => setState('moving')} />
      <Modal
        transparent
        animationType="slide"
        visible={state !== 'closed'}
        onShow={() => setState('open')}
        onRequestClose={close}
      >
        <View testID="sheet" style={styles.sheet}>
          {buttons}
          {counters}
          <Out name="sheet" value={state} />
          <Button testID="close" title="Close" onPress={close} />
        </View>
      </Modal>
    </Page>
  );
}
