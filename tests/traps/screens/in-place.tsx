import { useQuery, useQueryClient } from '@tanstack/react-query';
import { create } from 'zustand';

import { Button, Out, Page, range } from '@/kit';

const useBasket = create(() => ({
  catalogue: [] as object[],
  basket: new Map<string, number>(),
  added: 0,
  account: { token: null as string | null },
}));

export default function InPlaceTrap() {
  const { basket, added, account } = useBasket();
  const client = useQueryClient();
  useQuery({ queryKey: ['seen'], queryFn: (): string[] => [], initialData: [], staleTime: Infinity });
  function add() {
    Object.assign(account, { token: 'tok-0a1b2c3d4e5f' });
    // More values than one reading takes.
    if (!added) useBasket.setState({ catalogue: range(7000).map((id) => ({ id, stock: 1 })) });
    useBasket.setState({ basket: basket.set('mug', added + 1), added: added + 1 });
    client.setQueryData<string[]>(['seen'], (seen) => {
      seen?.push('mug');
      return seen;
    });
  }
  return (
    <Page>
      <Out name="count" value={added} />
      <Button testID="add" title="Add" onPress={add} />
    </Page>
  );
}
