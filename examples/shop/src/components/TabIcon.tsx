import { StyleSheet, View, type ColorValue } from 'react-native';

export function TabIcon({ shape, color }: { shape: keyof typeof shapes; color: ColorValue }) {
  return <View style={[shapes[shape], { borderWidth: 2, borderColor: color }]} />;
}

const shapes = StyleSheet.create({
  shop: { width: 19, height: 19, borderRadius: 5 },
  cart: { width: 22, height: 16, borderBottomLeftRadius: 9, borderBottomRightRadius: 9 },
  account: { width: 20, height: 20, borderRadius: 10 },
});
