import { Platform } from 'react-native';
import { registerStore } from 'squiggle-rn';
import { create } from 'zustand';

import type { User } from '@/lib/types';

export type Credentials = { token: string; user: User };

type SessionState = {
  token: string | null;
  user: User | null;
  signIn: (credentials: Credentials, remember: boolean) => void;
  signOut: () => void;
};

const STORAGE_KEY = 'shop.session';
const storage = Platform.OS === 'web' ? localStorage : null;

export const canRememberSession = storage !== null;

const remembered: Credentials | null = JSON.parse(storage?.getItem(STORAGE_KEY) ?? 'null');

export const useSession = create<SessionState>((set) => ({
  token: remembered?.token ?? null,
  user: remembered?.user ?? null,
  signIn: (credentials, remember) => {
    if (remember) storage?.setItem(STORAGE_KEY, JSON.stringify(credentials));
    set(credentials);
  },
  signOut: () => {
    storage?.removeItem(STORAGE_KEY);
    set({ token: null, user: null });
  },
}));

registerStore('session', useSession);
