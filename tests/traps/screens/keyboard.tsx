import { Button, Input, Page, useCounters } from '@/kit';

export default function KeyboardTrap() {
  const [counters, bump] = useCounters('submits');
  return (
    <Page>
      <Input testID="name" placeholder="Name" onSubmitEditing={() => bump('submits')} />
      <Button testID="submit" title="Submit" onPress={() => bump('submits')} />
      {counters}
    </Page>
  );
}
