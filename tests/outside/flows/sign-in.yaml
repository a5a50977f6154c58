name: sign-in
steps:
  - launch: { clearState: true }
  - assert: { route: Login }
  - type: { into: { placeholder: Enter your email address }, text: not-an-address }
  - tap: Tap to log in!
  - assert: { visible: must be a valid email address }
  - type: { into: { placeholder: Enter your email address }, text: ada@example.com }
  - type: { into: { placeholder: Super secret password here }, text: "${PASSWORD}" }
  - tap: { id: login-button }
  - assert: { route: Welcome }
  - assert: { visible: "Your app, almost ready for launch!" }
  - tap: Log Out
  - assert: { route: Login }
