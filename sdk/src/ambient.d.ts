// The SDK depends on no package, so it declares the little that it takes from the app's.
declare const __DEV__: boolean;

declare module 'react-native' {
  export const Alert: unknown;
  export const Animated: unknown;
}
