/** The keys of each action. A test checks that docs/terminal.md lists them all. */
export const KEY_BINDINGS = {
  submit: ["Enter"],
  newLine: ["Ctrl+J"],
  up: ["Up"],
  down: ["Down"],
  left: ["Left", "Ctrl+B"],
  right: ["Right", "Ctrl+F"],
  wordLeft: ["Ctrl+Left", "Alt+B"],
  wordRight: ["Ctrl+Right", "Alt+F"],
  lineStart: ["Ctrl+A", "Home"],
  lineEnd: ["Ctrl+E", "End"],
  deleteBackward: ["Backspace"],
  deleteForward: ["Delete"],
  deleteWord: ["Ctrl+W", "Alt+Backspace"],
  deleteToLineStart: ["Ctrl+U"],
  deleteToLineEnd: ["Ctrl+K"],
  openEditor: ["Ctrl+G"],
  toggleDetails: ["Ctrl+O"],
  writeNow: ["Ctrl+N"],
  switch: ["Tab"],
  dismiss: ["Esc"],
  interrupt: ["Ctrl+C"],
  endOfInput: ["Ctrl+D"],
};

export type KeyAction = keyof typeof KEY_BINDINGS;
export type KeyPress = { action: KeyAction; text?: undefined } | { action?: undefined; text: string };
