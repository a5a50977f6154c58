// A bare React Native app with no router: the link `shop://traps/NAME` shows that trap screen.
import 'squiggle-rn/register';

import { createElement, useEffect, useState } from 'react';
import { AppRegistry, Linking, Text } from 'react-native';

const screens = require.context('./traps', false, /\.tsx$/);

function App() {
  const [visit, setVisit] = useState(null);
  useEffect(() => {
    const follow = ({ url }) => setVisit((last) => ({ name: /traps\/([\w-]+)/.exec(url)[1], key: (last?.key ?? 0) + 1 }));
    const subscription = Linking.addEventListener('url', follow);
    return () => subscription.remove();
  }, []);
  return visit ? createElement(screens(`./${visit.name}.tsx`).default, { key: visit.key }) : createElement(Text, null, 'Bare');
}

AppRegistry.registerComponent('bare', () => App);
