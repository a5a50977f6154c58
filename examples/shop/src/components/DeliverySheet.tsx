import { Pressable, StyleSheet, Text, View } from 'react-native';

import { money } from '@/lib/format';
import { colors, layout, text } from '@/lib/theme';
import type { DeliveryOption } from '@/lib/types';

import { BottomSheet } from './BottomSheet';

type Props = {
  open: boolean;
  options: DeliveryOption[];
  chosenId: string;
  onChoose: (id: string) => void;
  onClose: () => void;
};

export function DeliverySheet({ open, options, chosenId, onChoose, onClose }: Props) {
  return (
    <BottomSheet testID="delivery-sheet" open={open} onClose={onClose}>
      <Text role="heading" style={text.heading}>
        Delivery options
      </Text>
      {options.map((option) => (
        <Pressable
          key={option.id}
          testID={`delivery-${option.id}`}
          role="radio"
          aria-checked={option.id === chosenId}
          onPress={() => {
            onChoose(option.id);
            onClose();
          }}
          style={[layout.card, layout.row, option.id === chosenId && styles.chosen]}
        >
          <View>
            <Text style={text.strong}>{option.name}</Text>
            <Text style={text.caption}>{option.estimate}</Text>
          </View>
          <Text style={text.strong}>{option.price ? money(option.price) : 'Free'}</Text>
        </Pressable>
      ))}
    </BottomSheet>
  );
}

const styles = StyleSheet.create({
  chosen: { borderColor: colors.accent, backgroundColor: colors.accentSoft },
});
