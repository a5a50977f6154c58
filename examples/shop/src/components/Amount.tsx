import { Text, View } from 'react-native';

import { layout, text } from '@/lib/theme';

type Props = { label: string; value: string; testID: string; strong?: boolean };

export function Amount({ label, value, testID, strong }: Props) {
  const style = strong ? text.heading : text.caption;
  return (
    <View style={layout.row}>
      <Text style={style}>{label}</Text>
      <Text testID={testID} style={style}>
        {value}
      </Text>
    </View>
  );
}
