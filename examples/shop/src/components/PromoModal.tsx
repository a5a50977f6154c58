import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { KeyboardAvoidingView, Modal, StyleSheet, Text, View } from 'react-native';
import { track } from 'squiggle-rn';

import { api } from '@/lib/api';
import { colors, layout, text } from '@/lib/theme';
import type { Promo } from '@/lib/types';
import { useCart } from '@/stores/cart';

import { Button } from './Button';
import { Field } from './Field';

export function PromoModal({ visible, onClose }: { visible: boolean; onClose: () => void }) {
  const [code, setCode] = useState('');
  const applyPromo = useCart((cart) => cart.applyPromo);
  const check = useMutation({
    mutationFn: () => api<Promo>('/promo', { code }),
    onSuccess: (promo) => {
      applyPromo(promo);
      track('promo_applied', { code: promo.code });
      onClose();
    },
  });

  return (
    <Modal visible={visible} transparent animationType="slide" onRequestClose={onClose}>
      <KeyboardAvoidingView behavior="padding" style={styles.scrim}>
        <View testID="promo-modal" style={layout.sheet}>
          <Text role="heading" style={text.heading}>
            Promo code
          </Text>
          <Field
            testID="promo-code"
            placeholder="Enter a code"
            autoCapitalize="characters"
            value={code}
            onChangeText={setCode}
            error={check.error?.message}
          />
          <Button
            testID="promo-apply"
            title="Apply"
            disabled={!code || check.isPending}
            onPress={() => check.mutate()}
          />
          <Button testID="promo-cancel" title="Cancel" secondary onPress={onClose} />
        </View>
      </KeyboardAvoidingView>
    </Modal>
  );
}

const styles = StyleSheet.create({
  scrim: { flex: 1, justifyContent: 'flex-end', backgroundColor: colors.scrim },
});
