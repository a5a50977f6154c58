import { Platform } from 'react-native';

export default function ReloadTrap() {
  const storage = Platform.OS;
}
