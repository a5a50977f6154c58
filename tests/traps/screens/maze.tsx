import { useState } from 'react';
import { Alert, ScrollView, Text, View } from 'react-native';

import { Button, Input, Page } from '@/kit';

// Were the crawler to press one of these, it would report the error.
function forbidden(what: string) {
  throw new Error(`Pressed ${what}`);
}

function Form() {
  const [email, setEmail] = useState('');
  const [sent, setSent] = useState(false);
  if (sent) return <Button title="Open the vault" onPress={() => setTimeout(() => JSON.parse('Boom'), 50)} />;
  return (
    <>
      <Text>Your email</Text>
      <Input value={email} onChangeText={setEmail} />
      <Button title="Send" disabled={!email.includes('@')} onPress={() => setSent(true)} />
    </>
  );
}

function Risks() {
  const ask = () =>
    Alert.alert('Delete every note?', undefined, [{ text: 'Cancel' }, { text: 'OK', onPress: () => forbidden('OK') }]);
  return (
    <>
      <Button title="Delete account" onPress={() => forbidden('delete')} />
      <Button title="Log out" onPress={() => forbidden('log out')} />
      <Button title="Tidy up" onPress={ask} />
    </>
  );
}

export default function MazeTrap() {
  const [room, setRoom] = useState('hall');
  if (room === 'pit') return <Button title="Shout" onPress={() => {}} />;
  if (room === 'hall') {
    return (
      <Page>
        <ScrollView>
          <Button title="Risks" onPress={() => setRoom('risks')} />
          <Button title="Pit" onPress={() => setRoom('pit')} />
          <View style={{ height: 1500 }} />
          <Button title="Form" onPress={() => setRoom('form')} />
        </ScrollView>
      </Page>
    );
  }
  return (
    <Page>
      {room === 'form' ? <Form /> : <Risks />}
      <Button title="Hall" onPress={() => setRoom('hall')} />
    </Page>
  );
}
