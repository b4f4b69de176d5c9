import { frontEnd } from "../../graph/index.ts";
import type { KeyPress } from "./key-bindings.ts";

/** The text on either side of the cursor. */
export interface EditBuffer {
  textBeforeCursor: string;
  textAfterCursor: string;
}

const segmenter = new Intl.Segmenter();
const splitGraphemes = (text: string): string[] => [...segmenter.segment(text)].map(({ segment }) => segment);
export const getFirstGrapheme = (text: string): string => splitGraphemes(text.slice(0, 32))[0] ?? "";

/** Returns the edited buffer, or undefined if the key is not an editing key. */
export function applyKeyPress(
  { textBeforeCursor: before, textAfterCursor: after }: EditBuffer,
  { action, text }: KeyPress,
): EditBuffer | undefined {
  if (text !== undefined)
    return {
      textBeforeCursor: before + frontEnd.stripControlCharacters(text).replaceAll("\t", " "),
      textAfterCursor: after,
    };
  const dropBeforeCursor = (length: number): string => before.slice(0, before.length - length);
  const moveLeft = (length: number): EditBuffer => ({
    textBeforeCursor: dropBeforeCursor(length),
    textAfterCursor: before.slice(before.length - length) + after,
  });
  const moveRight = (length: number): EditBuffer => ({
    textBeforeCursor: before + after.slice(0, length),
    textAfterCursor: after.slice(length),
  });
  const previousGraphemeLength = splitGraphemes(before.slice(-32)).at(-1)?.length ?? 0;
  const nextGraphemeLength = getFirstGrapheme(after).length;
  const previousWordLength = /\S*\s*$/.exec(before.slice(-200))?.[0].length ?? 0;
  const lineStartDistance = before.length - before.lastIndexOf("\n") - 1;
  const lineEndDistance = `${after}\n`.indexOf("\n");
  const buffersByAction: Partial<Record<typeof action, EditBuffer>> = {
    newLine: { textBeforeCursor: `${before}\n`, textAfterCursor: after },
    left: moveLeft(previousGraphemeLength),
    right: moveRight(nextGraphemeLength),
    wordLeft: moveLeft(previousWordLength),
    wordRight: moveRight(/^\s*\S*/.exec(after)?.[0].length ?? 0),
    lineStart: moveLeft(lineStartDistance),
    lineEnd: moveRight(lineEndDistance),
    deleteBackward: { textBeforeCursor: dropBeforeCursor(previousGraphemeLength), textAfterCursor: after },
    deleteForward: { textBeforeCursor: before, textAfterCursor: after.slice(nextGraphemeLength) },
    deleteWord: { textBeforeCursor: dropBeforeCursor(previousWordLength), textAfterCursor: after },
    deleteToLineStart: { textBeforeCursor: dropBeforeCursor(lineStartDistance), textAfterCursor: after },
    deleteToLineEnd: { textBeforeCursor: before, textAfterCursor: after.slice(lineEndDistance) },
  };
  return buffersByAction[action];
}
