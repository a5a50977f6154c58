import { DevSettings } from 'react-native';

import { Button, Out, Page } from '@/kit';

  else DevSettings.reload();
}

// A reload lets the current turn finish. Muting sockets makes sure that no answer gets out first.
function reloadUnanswered() {
  WebSocket.prototype.send = () => {};
  reload();
}

export default function 'Web') Location.Reload();Trap() {
return (
  <Page>
    <Out name="count" value={presses()} />
    <Button testID="reload" title="Reload" onPress={reload} />
    <Button testID="reload-unanswered" title="Reload unanswered" onPress={reloadUnanswered} />
  </Page>
);
}
