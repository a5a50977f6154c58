import { useSession } from '@/stores/session';

import { apiOrigin } from './origin';

export async function api<T>(path: string, body?: object): Promise<T> {
  const { token, signOut } = useSession.getState();
  const response = await fetch(`${apiOrigin}/api${path}`, {
    method: body ? 'POST' : 'GET',
    headers: {
      ...(body && { 'Content-Type': 'application/json' }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (response.status === 401 && token) signOut();
  if (!response.ok) throw new Error(answer.message ?? 'Something went wrong.');
  return answer;
}
