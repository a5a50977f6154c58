import { Button, Page, post, useCounters } from '@/kit';

export default function DoubleSubmitTrap() {
  const [counters, bump] = useCounters('count');
  const send = () => post('/echo', { order: 1 }).then(() => bump('count'));
  function sendTwice() {
    send();
    setTimeout(send, 100);
  }
  return (
    <Page>
      {counters}
      <Button testID="submit" title="Submit" onPress={sendTwice} />
      <Button testID="submit-once" title="Submit once" onPress={send} />
    </Page>
  );
}
