import { useQuery } from '@tanstack/react-query';
import { create } from 'zustand';

import { Button, Input, Out, Page } from '@/kit';

const useRoles = create(() => ({ admin: { name: 'Ada', visits: 0 } }));
let loads = 0;

/** Its route, its store and its query are named by a word that begins many a password. */
export default function AdminTrap() {
  const { admin } = useRoles();
  const { refetch } = useQuery({ queryKey: ['admin'], queryFn: async () => ++loads });
  function visit() {
    useRoles.setState({ admin: { ...admin, visits: admin.visits + 1 } });
    void refetch();
  }
  return (
    <Page>
      <Input testID="password" secureTextEntry />
      <Button testID="visit" title="Visit" onPress={visit} />
      <Out name="visits" value={admin.visits} />
    </Page>
  );
}
