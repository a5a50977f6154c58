import { block, Button, Counter, Page } from '@/kit';

export default function FreezeTrap() {
  return (
    <Page>
      <Button testID="freeze" title="Freeze" onPress={() => block(Infinity)} />
      <Button testID="jank" title="Jank" onPress={() => block(300)} />
      <Button testID="dead" title="Dead" onPress={() => {}} />
      <Counter />
    </Page>
  );
}
