import { router } from 'expo-router';
import { Alert, Text, View } from 'react-native';
import { track } from 'squiggle-rn';

import { Button } from '@/components/Button';
import { Screen } from '@/components/Screen';
import { layout, text } from '@/lib/theme';
import { useSession } from '@/stores/session';

export default function AccountScreen() {
  const { user, signOut } = useSession();

  function confirmSignOut() {
    Alert.alert('Sign out?', 'Your cart will be emptied.', [
      { text: 'Cancel', style: 'cancel' },
      {
        text: 'Sign out',
        style: 'destructive',
        onPress: () => {
          track('signed_out');
          signOut();
        },
      },
    ]);
  }

  return (
    <Screen title="Your account">
      <View style={layout.content}>
        <View style={layout.card}>
          <Text testID="account-name" style={text.heading}>
            {user?.name}
          </Text>
          <Text testID="account-email" style={text.caption}>
            {user?.email}
          </Text>
        </View>
        <Button testID="view-orders" title="Order history" onPress={() => router.push('/orders')} />
        <Button testID="sign-out" title="Sign out" secondary onPress={confirmSignOut} />
      </View>
    </Screen>
  );
}
