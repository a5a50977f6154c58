import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { ScrollView, StyleSheet, Switch, Text, View } from 'react-native';
import { identify, span, track } from 'squiggle-rn';

import { Button } from '@/components/Button';
import { Field } from '@/components/Field';
import { Screen } from '@/components/Screen';
import { api } from '@/lib/api';
import { colors, layout, text } from '@/lib/theme';
import { canRememberSession, useSession, type Credentials } from '@/stores/session';

export default function SignInScreen() {
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const [remember, setRemember] = useState(false);
  const signIn = useSession((session) => session.signIn);
  const login = useMutation({
    mutationFn: () => span('sign-in', () => api<Credentials>('/login', { email, password })),
    onSuccess: (credentials) => {
      identify(credentials.user.id, { plan: 'member' });
      track('signed_in');
      signIn(credentials, remember);
    },
  });

  return (
    <Screen>
      <ScrollView keyboardShouldPersistTaps="handled" contentContainerStyle={styles.form}>
        <View style={styles.logo} />
        <Text role="heading" style={text.title}>
          Welcome back
        </Text>
        <Text style={text.caption}>Everyday goods for the home and garden.</Text>
        <Field
          testID="email"
          label="Email"
          placeholder="you@example.com"
          inputMode="email"
          autoCapitalize="none"
          value={email}
          onChangeText={setEmail}
        />
        <Field
          testID="password"
          label="Password"
          secureTextEntry
          value={password}
          onChangeText={setPassword}
          onSubmitEditing={() => login.mutate()}
        />
        {canRememberSession && (
          <View style={layout.row}>
            <Text style={text.body}>Keep me signed in</Text>
            <Switch testID="remember" aria-label="Keep me signed in" value={remember} onValueChange={setRemember} />
          </View>
        )}
        {login.error && (
          <Text testID="sign-in-error" role="alert" style={text.error}>
            {login.error.message}
          </Text>
        )}
        <Button testID="sign-in" title="Sign in" disabled={login.isPending} onPress={() => login.mutate()} />
      </ScrollView>
    </Screen>
  );
}

const styles = StyleSheet.create({
  form: { padding: 24, paddingTop: 56, gap: 14 },
  logo: { width: 52, height: 52, borderRadius: 26, borderBottomLeftRadius: 4, backgroundColor: colors.accent },
});
