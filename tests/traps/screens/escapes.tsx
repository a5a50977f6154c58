import { Text } from 'react-native';

import { Button, Page } from '@/kit';

const HOSTILE = 'Alarm \u001b[31mred\u001b[0m \u001b]0;title\u0007 \u009b2J <b>&"[bold]';

function crash() {
  throw new Error(HOSTILE);
}

export default function EscapesTrap() {
  return (
    <Page>
      <Text testID="hostile">{HOSTILE}</Text>
      <Button testID="log" title="Log" onPress={() => console.log(HOSTILE)} />
      <Button testID="throw" title="Throw" onPress={crash} />
    </Page>
  );
}
