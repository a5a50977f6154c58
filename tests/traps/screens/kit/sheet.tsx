import { Button, useCounters } from '.';

export const SLIDE_MS = 600;
export const SHEET_HEIGHT = 300;

/** Decoys lie on both sides of Confirm, so a tap aimed at a moving sheet shows up as `wrong`. */
export function useSheetButtons() {
  const [counters, bump] = useCounters('count', 'wrong');
  const buttons = (
    <>
      <Button testID="above" title="Above" color="#fcc" onPress={() => bump('wrong')} />
      <Button testID="confirm" title="Confirm" onPress={() => bump('count')} />
      <Button testID="below" title="Below" color="#fcc" onPress={() => bump('wrong')} />
    </>
  );
  return [counters, buttons] as const;
}
