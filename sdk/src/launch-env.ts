declare const process: { env?: Record<string, string | undefined> } | undefined;

const scope = globalThis as { __squiggleIdentity?: () => { port: number; token: string } | undefined };

/** Where to dial when no device said so at launch. The Babel plugin supplies the identity. */
export function envUrl(): string | undefined {
  const identity = scope.__squiggleIdentity?.();
  if (identity) return `ws://127.0.0.1:${identity.port}/sdk?token=${identity.token}`;
  // Expo defines this as a development bundle starts. Spelled out in full, a build could inline it.
  const env = typeof process === 'undefined' ? undefined : process.env;
  return env?.EXPO_PUBLIC_SQUIGGLE_WS_URL;
}
