// The on-screen keyboard, and what its keys do to the focused input.
const SLIDE_MS = 250;

export class Keyboard {
  input = null;
  frame = null;

  constructor(app) {
    this.app = app;
  }

  focus(view) {
    const before = this.input;
    if (view === before) return;
    this.input = view;
    before?.emit('topEndEditing', { text: before.editor.text });
    before?.emit('topBlur');
    this.#show(Boolean(view) && view.props.showSoftInputOnFocus !== false);
    view?.emit('topFocus');
  }

  #show(shown) {
    if (shown === Boolean(this.frame)) return;
    const { ios, phone, loop } = this.app;
    const { width, keyboard: height } = phone;
    const frame = (this.frame = shown ? { x: 0, y: phone.height - height, width, height } : null);
    const event = {
      endCoordinates: { screenX: 0, screenY: frame?.y ?? phone.height, width, height: shown || ios ? height : 0 },
      duration: ios ? SLIDE_MS : 0,
      easing: 'keyboard',
    };
    const change = shown ? 'Show' : 'Hide';
    // Android says nothing until the keyboard has arrived.
    if (ios) this.app.emit(`keyboardWill${change}`, event);
    loop.onMain(() => this.frame === frame && this.app.emit(`keyboardDid${change}`, event), SLIDE_MS);
  }

  type(text, key = text) {
    const view = this.input;
    if (!view) return;
    const { editor } = view;
    view.emit('topKeyPress', { key, eventCount: editor.count });
    const next = editor.text.slice(0, editor.start) + text + editor.text.slice(editor.end);
    if (next === editor.text || next.length > (view.props.maxLength ?? Infinity)) return;
    const caret = editor.start + text.length;
    Object.assign(editor, { text: next, start: caret, end: caret, count: editor.count + 1 });
    view.emit('topChange', { text: next, eventCount: editor.count });
    view.emit('topSelectionChange', { selection: { start: caret, end: caret } });
  }

  press(key) {
    if (!['Enter', 'Backspace', 'Tab', 'Escape', 'SelectAll'].includes(key)) throw new Error(`no such key: ${key}`);
    const view = this.input;
    if (!view) return;
    const { editor, props } = view;
    if (key === 'SelectAll') Object.assign(editor, { start: 0, end: editor.text.length });
    if (key === 'Backspace') {
      if (editor.start === editor.end) editor.start -= [...editor.text.slice(0, editor.start)].at(-1)?.length ?? 0;
      this.type('', key);
    }
    if (key === 'Tab') {
      const inputs = [...this.app.tree.byTag.values()].filter((each) => each.editor && each.props.editable !== false);
      this.focus(inputs[(inputs.indexOf(view) + 1) % inputs.length]);
    }
    if (key !== 'Enter') return;
    if (props.submitBehavior === 'newline') return this.type('\n', key);
    view.emit('topSubmitEditing', { text: editor.text });
    if (props.submitBehavior === 'blurAndSubmit') this.focus(null);
  }
}
