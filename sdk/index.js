// These calls stay in a release bundle, where no SDK is there to take them.
const sdk = () => globalThis.__squiggle;

export const registerStore = (name, store) => sdk()?.registerStore(name, store);
export const track = (name, properties) => sdk()?.track(name, properties);
export const identify = (user, traits) => sdk()?.identify(user, traits);
export const span = (name, work) => (sdk() ? sdk().span(name, work) : work());
