import { useState } from 'react';
import { Modal, View } from 'react-native';

import { Button, Input, Out, Page, styles } from '@/kit';

// On the web, a Modal that is sliding out lets touches through but still takes the focus back.
export default function ModalExitTrap() {
  const [open, setOpen] = useState(false);
  const [value, setValue] = useState('');
  return (
    <Page>
      <Input testID="input" value={value} onChangeText={setValue} />
      <Out name="value" value={value} />
      <Button testID="open" title="Open" onPress={() => setOpen(true)} />
      <Modal transparent animationType="slide" visible={open}>
        <View testID="sheet" style={styles.sheet}>
          <Input testID="inner" />
          <Button testID="close" title="Close" onPress={() => setOpen(false)} />
        </View>
      </Modal>
    </Page>
  );
}
