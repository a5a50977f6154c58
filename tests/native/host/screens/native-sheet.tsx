import { useState } from 'react';
import { Modal, View } from 'react-native';

import { Button, Page } from '@/kit';
import { useSheetButtons } from '@/kit/sheet';

export default function NativeSheet() {
  const [open, setOpen] = useState(false);
  const [counters, buttons] = useSheetButtons();
  return (
    <Page>
      <Button testID="open" title="Open" onPress={() => setOpen(true)} />
      <Modal visible={open} presentationStyle="pageSheet" animationType="slide" onRequestClose={() => setOpen(false)}>
        <View>
          {counters}
          {buttons}
        </View>
      </Modal>
    </Page>
  );
}
