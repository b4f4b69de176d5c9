import { RIGHT_TO_LEFT } from "./bidi.ts";
import { type Fragment, findDominantValue, getOverlap, getWidth } from "./geometry.ts";

const BULLET = String.raw`[•◦▪■●○‣⁃·*–\-\uf000-\uf8ff]`;
const NUMBER = String.raw`(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivxIVX]{2,5})`;
const MARKER = String.raw`${BULLET}|[☐☑☒✓✔]|\[[x ]\]|\(${NUMBER}\)|${NUMBER}[.)]|\d{1,2}(?:\.\d{1,2})+`;
export const LIST_MARKER = new RegExp(`^(?:${MARKER})$`);
const LIST_ITEM = new RegExp(String.raw`^(?:${MARKER})\s`);
const LEADING_BULLET = new RegExp(String.raw`^(?![–\-*]\s*\d)${BULLET}\s+`);
const SENTENCE_END = /[.!?:;。！？؟]["”’)]?( \[[\d,]+\])?$/;
const UNSPACED_SCRIPT = /[\u2e80-\u9fff\uff00-\uffef]/;

export interface Paragraph {
  type: "paragraph";
  text: string;
  fontSize: number;
  isBold: boolean;
  lineCount: number;
  isListItem: boolean;
  isField: boolean;
}

/** Joins two lines of one paragraph or cell, and rejoins a hyphenated word. */
export function joinLines(first: string, second: string): string {
  if (!first) return second;
  const ending = first.slice(-2);
  if (/\p{Ll}[-\u00ad\u2010]$/u.test(ending) && /^\p{Ll}/u.test(second)) return first.slice(0, -1) + second;
  const isUnspaced = UNSPACED_SCRIPT.test(ending.slice(-1)) && UNSPACED_SCRIPT.test(second.slice(0, 1));
  return isUnspaced || /[\p{L}\d]-$/u.test(ending) ? first + second : `${first} ${second}`;
}

interface TextLine extends Fragment {
  /** The line starts with a list marker or a number that is set apart from its text. */
  hasMarker?: boolean;
}

/** Joins consecutive fragments on one baseline, such as a list number and its item. */
function joinFragments(fragments: Fragment[]): TextLine[] {
  const lines: TextLine[] = [];
  for (const fragment of fragments) {
    const line = lines.at(-1);
    if (!line || Math.abs(line.baseline - fragment.baseline) > 0.5 * Math.max(line.fontSize, fragment.fontSize)) {
      lines.push({ ...fragment });
      continue;
    }
    const isMarker = LIST_MARKER.test(line.text) || /^(\d{1,3}|\[\w+\]|[^\p{L}])$/u.test(line.text);
    line.hasMarker ||= isMarker;
    // Some producers draw the marker after its item.
    if (LIST_MARKER.test(fragment.text) && fragment.right < line.left && !RIGHT_TO_LEFT.test(line.text))
      line.text = `${fragment.text} ${line.text}`;
    else line.text += `${line.isField && fragment.isField ? "; " : " "}${fragment.text}`;
    if (isMarker) line.fontSize = fragment.fontSize;
    line.isBold = (isMarker || line.isBold) && fragment.isBold;
    line.isField ||= fragment.isField;
    line.left = Math.min(line.left, fragment.left);
    line.right = Math.max(line.right, fragment.right);
  }
  return lines;
}

/** Returns the most frequent distance between consecutive baselines, in font sizes, within the usual range. */
function findLineSpacing(lines: Fragment[]): number {
  const spacings = lines.slice(1).flatMap((line, index) => {
    const previous = lines[index] as Fragment;
    const spacing = (line.baseline - previous.baseline) / line.fontSize;
    return spacing > 0.9 && spacing < 2.6 && /^\p{Ll}/u.test(line.text) && previous.text.length > 30 ? spacing : [];
  });
  return spacings.sort((a, b) => a - b)[spacings.length >> 1] ?? 1.45;
}

interface BodyStyle {
  lineSpacing: number;
  lineWidth: number;
  fontSize: number;
}

function startsParagraph(line: TextLine, previous: Fragment, paragraph: Paragraph, body: BodyStyle): boolean {
  if (line.isField || previous.isField || line.hasMarker) return true;
  if (Math.abs(line.fontSize - previous.fontSize) > 0.08 * line.fontSize) return true;
  const continuesSentence = /^\p{Ll}/u.test(line.text) && /[\p{L},-]$/u.test(previous.text.slice(-1));
  const isAfterShortLine = getWidth(previous) < 0.75 * getWidth(line);
  if (LIST_ITEM.test(line.text)) {
    // A wrapped line may start with a number or a dash by chance.
    const isOutdented = paragraph.isListItem && (line.left < previous.left - 1 || paragraph.lineCount === 1);
    const isIndented = line.left > previous.left + 1;
    if (
      isOutdented ||
      isIndented ||
      isAfterShortLine ||
      SENTENCE_END.test(previous.text) ||
      /^[^\w(–-]/.test(line.text)
    )
      return true;
  }
  if (continuesSentence && !(previous.isBold && !line.isBold && isAfterShortLine)) return false;
  const spacing = (line.baseline - previous.baseline) / line.fontSize;
  if (spacing < 0 || spacing > Math.max(1.2 * body.lineSpacing, 1.4) || getOverlap(line, previous) < 0) return true;
  if (line.isBold !== previous.isBold) return paragraph.isBold || SENTENCE_END.test(previous.text);
  // The bullets of a list may be drawings, which leaves only the short lines to separate its items.
  const isBodyText = !line.isBold && line.fontSize <= 1.05 * body.fontSize;
  if (isBodyText && getWidth(previous) < 0.5 * body.lineWidth && /^\p{Lu}/u.test(line.text)) return true;
  return (isAfterShortLine && SENTENCE_END.test(previous.text)) || /^\[\w{1,3}\] /.test(line.text);
}

/** Joins `fragments`, which are in reading order, into paragraphs and list items. */
export function buildParagraphs(fragments: Fragment[]): Paragraph[] {
  const lines = joinFragments(fragments);
  const body = {
    lineSpacing: findLineSpacing(lines),
    lineWidth: findDominantValue(lines, (line) => 40 * Math.floor(getWidth(line) / 40)) ?? 0,
    fontSize: findDominantValue(lines, ({ fontSize }) => fontSize) ?? 0,
  };
  const paragraphs: Paragraph[] = [];
  for (const [index, line] of lines.entries()) {
    const [paragraph, previous] = [paragraphs.at(-1), lines[index - 1]];
    const { text, fontSize, isBold, isField = false } = line;
    if (paragraph && previous && !startsParagraph(line, previous, paragraph, body)) {
      // Only the last line is examined, since slicing the paragraph would copy it for each line.
      const joined = joinLines(previous.text, text);
      paragraph.text = joined.startsWith(previous.text)
        ? paragraph.text + joined.slice(previous.text.length)
        : paragraph.text.slice(0, -1) + text;
      paragraph.lineCount++;
      paragraph.isBold &&= isBold;
    } else {
      const isListItem = !isField && (line.hasMarker || LIST_ITEM.test(text));
      const itemText = text.replace(LEADING_BULLET, "");
      paragraphs.push({ type: "paragraph", text: itemText, fontSize, isBold, lineCount: 1, isListItem, isField });
    }
  }
  return paragraphs;
}
