// `app.alerts` holds `{title, message, buttons: [{text, press}], cancel}`, and the first is showing.
const WIDTH = 270;
const TEXT_HEIGHT = 80;
const BUTTON_HEIGHT = 44;

export function alertFrame({ phone, alerts }) {
  const height = TEXT_HEIGHT + BUTTON_HEIGHT * alerts[0].buttons.length;
  return { x: (phone.width - WIDTH) / 2, y: (phone.height - height) / 2, width: WIDTH, height };
}

export function alertButtons(app) {
  const frame = alertFrame(app);
  return app.alerts[0].buttons.map(({ text, press }, at) => ({
    text,
    frame: { ...frame, y: frame.y + TEXT_HEIGHT + BUTTON_HEIGHT * at, height: BUTTON_HEIGHT },
    press() {
      app.alerts.shift();
      press();
    },
  }));
}
