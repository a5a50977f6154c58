import { lineHeightOf } from './text.mjs';

const editable = (view) => view.props.editable !== false;

/** JavaScript's idea of the text counts only if it has seen every change that the keyboard made. */
function setTextAndSelection(view, eventCount, text, start, end) {
  const { editor } = view;
  if (view.app.ios ? eventCount !== editor.count : eventCount < editor.count) return;
  if (typeof text === 'string' && text !== editor.text) {
    editor.text = text;
    editor.start = editor.end = text.length;
  }
  if (start >= 0) Object.assign(editor, { start, end });
}

export const input = {
  measure: (view) => ({ width: 0, height: lineHeightOf(view.props) + (view.app.ios ? 0 : 20) }),
  updated(view) {
    const { text, mostRecentEventCount = 0, autoFocus } = view.props;
    if (!view.editor) {
      view.editor = { text: '', start: 0, end: 0, count: 0 };
      if (autoFocus) view.app.loop.onMain(() => input.commands.focus(view));
    }
    if (text !== view.editor.prop) setTextAndSelection(view, mostRecentEventCount, text, -1, -1);
    view.editor.prop = text;
  },
  unmounted: (view) => input.commands.blur(view),
  control: (view) => (editable(view) ? () => input.commands.focus(view) : null),
  describe({ app, props, editor }) {
    return {
      role: props.secureTextEntry ? 'securetextfield' : 'textfield',
      value: (props.secureTextEntry ? '•'.repeat(editor.text.length) : editor.text) || (props.placeholder ?? null),
      enabled: props.editable !== false,
      focused: app.keyboard.input?.editor === editor,
    };
  },
  commands: {
    focus: (view) => view.mounted && editable(view) && view.app.keyboard.focus(view),
    blur: (view) => view.app.keyboard.input === view && view.app.keyboard.focus(null),
    setTextAndSelection,
  },
};
