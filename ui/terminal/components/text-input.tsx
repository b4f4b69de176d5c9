import { useWindowSize } from "ink";
import { type ReactNode, useContext } from "react";
import wrapAnsi from "wrap-ansi";
import { applyKeyPress, type EditBuffer, getFirstGrapheme } from "../edit-buffer.ts";
import { openExternalEditor } from "../external-editor.ts";
import { KEY_PRIORITY, KeyboardContext, useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import { theme } from "../theme.ts";
import { TextRows } from "./text-rows.tsx";

interface TextInputProps {
  placeholder: string;
  initialText?: string;
  /** Newest first. */
  history?: string[];
  onSubmit(text: string): void;
  onChange?(text: string): void;
}

const MAX_ROW_COUNT = 4;
const EMPTY_BUFFER: EditBuffer = { textBeforeCursor: "", textAfterCursor: "" };
/** Index -1 selects `draft`, the text that was typed before browsing the history. */
const INITIAL_HISTORY_STATE = { index: -1, draft: "" };

/** Returns at most `MAX_ROW_COUNT` rows, scrolled so that the cursor is visible. */
function formatBufferRows(
  { textBeforeCursor: before, textAfterCursor: after }: EditBuffer,
  placeholder: string,
  columns: number,
): string[] {
  const wrapRows = (text: string): string[] =>
    wrapAnsi(text, Math.max(4, columns - 3), { hard: true, wordWrap: false, trim: false }).split("\n");
  const cursorGrapheme = getFirstGrapheme(after).replace("\n", "");
  const textThroughCursor = before.slice(-columns * MAX_ROW_COUNT) + theme.cursor(cursorGrapheme || " ");
  if (!before && !after) return [textThroughCursor + theme.dim(placeholder)];
  const endIndex = Math.max(wrapRows(textThroughCursor).length, MAX_ROW_COUNT);
  const rows = wrapRows(textThroughCursor + after.slice(cursorGrapheme.length, columns * MAX_ROW_COUNT));
  return rows.slice(endIndex - MAX_ROW_COUNT, endIndex);
}

export function TextInput({ placeholder, initialText = "", history, onSubmit, onChange }: TextInputProps): ReactNode {
  const [getBuffer, setBuffer] = useSynchronousState<EditBuffer>({
    textBeforeCursor: initialText,
    textAfterCursor: "",
  });
  const [getHistoryState, setHistoryState] = useSynchronousState(INITIAL_HISTORY_STATE);
  const keyboard = useContext(KeyboardContext);
  const { columns } = useWindowSize();
  const updateBuffer = (buffer: EditBuffer): true => {
    onChange?.(buffer.textBeforeCursor + buffer.textAfterCursor);
    return setBuffer(buffer);
  };
  const replaceText = (text: string): true => updateBuffer({ textBeforeCursor: text, textAfterCursor: "" });

  useKeyHandler((keyPress) => {
    const { action } = keyPress;
    const buffer = getBuffer();
    const text = buffer.textBeforeCursor + buffer.textAfterCursor;
    if (action === "submit") {
      setBuffer(EMPTY_BUFFER);
      onSubmit(text.trim());
      return setHistoryState(INITIAL_HISTORY_STATE);
    }
    if (text && action === "interrupt") return replaceText("");
    if (action === "openEditor")
      return updateBuffer(applyKeyPress(EMPTY_BUFFER, { text: openExternalEditor(text, keyboard) }) ?? buffer);
    if (history && (action === "up" || action === "down")) {
      const previousState = getHistoryState();
      const index = Math.max(-1, Math.min(history.length - 1, previousState.index + (action === "up" ? 1 : -1)));
      const draft = previousState.index < 0 ? text : previousState.draft;
      setHistoryState({ index, draft });
      return replaceText(history[index] ?? draft);
    }
    const nextBuffer = applyKeyPress(buffer, text && action === "endOfInput" ? { action: "deleteForward" } : keyPress);
    return nextBuffer && updateBuffer(nextBuffer);
  }, KEY_PRIORITY.input);

  const rows = formatBufferRows(getBuffer(), placeholder, columns);
  return <TextRows lines={rows.map((row, index) => (index === 0 ? theme.accent("> ") : "  ") + row)} />;
}
