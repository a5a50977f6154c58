import { DevSettings, Platform } from 'react-native';

import { Button, Out, Page } from '@/kit';

const storage = Platform.OS === 'web' ? localStorage : null;

function presses() {
  return Number(storage?.getItem('presses') ?? 0);
}

function reload() {
  storage?.setItem('presses', String(presses() + 1));
  if (Platform.OS === 'web') location.reload();
  else DevSettings.reload();
}

// A reload lets the current turn finish. Muting sockets makes sure that no answer gets out first.
function reloadUnanswered() {
  WebSocket.prototype.send = () => {};
  reload();
}

export default function ReloadTrap() {
  return (
    <Page>
      <Out name="count" value={presses()} />
      <Button testID="reload" title="Reload" onPress={reload} />
      <Button testID="reload-unanswered" title="Reload unanswered" onPress={reloadUnanswered} />
    </Page>
  );
}
