name: tabs
steps:
  - launch
  - assert: { route: / }
  - assert: { visible: Welcome to Expo }
  - tap: { text: Explore, role: link }
  - assert: { route: /explore }
  - assert: { notVisible: Welcome to Expo }
  - assert: { notVisible: { contains: This app has two screens } }
  - tap: File-based routing
  - assert: { visible: { contains: This app has two screens } }
  - tap: Home
  - assert: { route: / }
  - assert: { visible: Welcome to Expo }
