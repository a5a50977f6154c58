# yaml-language-server: $schema=../schema/flow.json
name: sign-out
tags: [account]
prerequisite: login
steps:
  - tap: { id: tab-account }
  - tap: { id: sign-out }
  - assert: { visible: "Sign out?" }
  - answerAlert: Cancel
  - assert: { visible: { id: account-email, text: ada@example.com } }
  - tap: { id: sign-out }
  - answerAlert: Sign out
  - assert: { route: sign-in }
  - assert: { visible: Welcome back }
