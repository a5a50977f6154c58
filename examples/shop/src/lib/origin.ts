import { TurboModuleRegistry, type TurboModule } from 'react-native';

interface SourceCode extends TurboModule {
  getConstants(): { scriptURL: string };
}

const { scriptURL } = TurboModuleRegistry.getEnforcing<SourceCode>('SourceCode').getConstants();

/** Metro serves the API, so it lives where the bundle came from. A release build has no such host. */
export const apiOrigin = /^https?:\/\/[^/]+/.exec(scriptURL)?.[0] ?? 'http://localhost:8081';
