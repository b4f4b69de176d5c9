import {
  areAligned,
  type Fragment,
  getExtent,
  getMidline,
  getOverlap,
  getShare,
  hasVerticalRule,
  type Line,
  type Rules,
} from "./geometry.ts";
import { LIST_MARKER } from "./paragraphs.ts";
import { isQuantity } from "./table-rows.ts";

/** The largest distance between two baselines of a table without vertical rules, in font sizes. */
const MAX_ROW_SPACING = 3.6;
/** The number of preceding lines with which a line is compared. */
const CONTEXT_LINES = 12;
const CAPTION = /^(Table|Figure|Fig\.) ?\d[\d.-]*[:.]/i;

const getFirstFragment = ({ fragments }: Line): Fragment => fragments[0] as Fragment;
const hasCells = ({ fragments }: Line): boolean => fragments.length > 1;
const hasQuantity = ({ fragments }: Line): boolean => fragments.some(isQuantity);
const isBold = ({ fragments }: Line): boolean => fragments.every((fragment) => fragment.isBold);
/** A caption and a line of "Label: value" pairs need no column headers. */
const isSelfContained = (line: Line): boolean =>
  CAPTION.test(getFirstFragment(line).text) ||
  (hasCells(line) && line.fragments.every(({ text }) => /\p{L}: \S/u.test(text)));

const spansCells = (upper: Line, lower: Line): boolean =>
  lower.fragments.filter((fragment) => getOverlap(fragment, getFirstFragment(upper)) > 0).length > 1;

/** Returns the distance between the baselines, in font sizes. */
const getSpacing = (upper?: Line, lower?: Line): number =>
  upper && lower ? (lower.baseline - upper.baseline) / Math.min(upper.fontSize, lower.fontSize) : Infinity;

function isListItem({ fragments: [marker, item, third] }: Line): boolean {
  if (!marker || !item || third || !/\p{L}{2}/u.test(item.text)) return false;
  return LIST_MARKER.test(marker.text) || /^(\d{1,2}|\[\w+\])$/.test(marker.text);
}

/** Returns true if the same vertical rules enclose both lines. */
function isInSameGrid(rules: Rules, upper?: Line, lower?: Line): boolean {
  if (!upper || !lower || rules.vertical.length === 0) return false;
  const { left, right } = getExtent([...upper.fragments, ...lower.fragments]);
  const [top, bottom] = [getMidline(upper), getMidline(lower)];
  const hasBorder = (start: number, end: number): boolean =>
    [top, bottom, (2 * top + bottom) / 3, (top + 2 * bottom) / 3].every((y) => hasVerticalRule(rules, start, end, y));
  const hasInnerBorder = [top, bottom].some((y) => hasVerticalRule(rules, left, right, y));
  return hasBorder(-Infinity, left) && hasBorder(right, Infinity) && hasInnerBorder;
}

/** Returns true if `line`, which has one fragment, may be a line of a cell below `context`. */
function fitsInColumn(line: Line, context: Line[]): boolean {
  const fragment = getFirstFragment(line);
  const widest = context.reduce((a, b) => (b.fragments.length >= a.fragments.length ? b : a));
  const overlapCount = widest.fragments.filter((other) => getOverlap(other, fragment) > 0).length;
  const { left, right } = getExtent(context.flatMap(({ fragments }) => fragments));
  // A header often has no cell above the row labels.
  const isFirstLabel = !context.some(hasQuantity) && fragment.text.length < 40;
  const isInside = (isFirstLabel || fragment.right > left - 15 * line.fontSize) && fragment.left < right;
  return overlapCount <= 1 && isInside && Math.abs(line.fontSize - widest.fontSize) < 0.1 * line.fontSize;
}

/** Returns true if the cells of `line` are not in the columns of `context`. */
function hasOtherColumns(line: Line, context: Line[], isPageHeader: boolean): boolean {
  const fragments = context.flatMap((other) => other.fragments);
  const isAligned = (fragment: Fragment): boolean =>
    fragments.some((other) => areAligned(fragment, other, 0.4 * line.fontSize));
  const isTextAfterData = !hasQuantity(line) && context.some(hasQuantity);
  if (getShare(line.fragments, isAligned) > (isTextAfterData ? 0.7 : 0.5)) return false;
  if (isBold(line) && context.every(isBold)) return false;
  const cellCount = Math.max(...context.map((other) => other.fragments.length));
  if ((cellCount > 3 || context.length > 1) && hasQuantity(line) && !context.some(hasQuantity)) return false;
  // A header may be aligned differently from the numbers below it.
  return (
    line.fragments.length !== cellCount ||
    isTextAfterData ||
    (isPageHeader && !hasQuantity(line) && !context.every(isBold))
  );
}

/** Returns true if `line` is a header below the data of `context`: it has no numbers, and is bold or has a title. */
function isNextHeader(line: Line | undefined, context: Line[], hasTitle: boolean): boolean {
  if (!line || !hasCells(line) || context.length < 2 || hasQuantity(line)) return false;
  const previousLines = context.slice(-2);
  return previousLines.some(hasQuantity) && (hasTitle || (isBold(line) && !previousLines.some(isBold)));
}

/** Returns the index after the last line of the table that starts at `start`. */
function findTableEnd(lines: Line[], start: number, rules: Rules): number {
  let [end, maxSpacing] = [start + 1, 0];
  for (let index = end; index < lines.length; index++) {
    const [line, previous, next] = [lines[index] as Line, lines[index - 1], lines[index + 1]];
    const context = lines.slice(Math.max(start, index - CONTEXT_LINES), index);
    const spacing = getSpacing(previous, line);
    const isInGrid = isInSameGrid(rules, previous, line);
    const isTitle = !hasCells(line) && !isInGrid && spacing > 1.2 * maxSpacing;
    if (isSelfContained(line) || isNextHeader(isTitle ? next : line, context, isTitle)) break;
    const { text, left } = getFirstFragment(line);
    if (!isInGrid) {
      const isAfterGrid = context.length > 1 && isInSameGrid(rules, lines[index - 2], previous);
      const isAfterWideGap =
        spacing > MAX_ROW_SPACING || (context.length > 2 && spacing > Math.max(1.7 * maxSpacing, 2.4));
      if (isAfterGrid || isAfterWideGap || (isListItem(line) && !/\w/.test(text))) break;
      const isAfterGap = spacing > 1.6 && spacing > 1.2 * (maxSpacing || Math.min(getSpacing(line, next), 2));
      const mayBeHeader = spacing > 1.6 && context.length > 1 && context.some(hasQuantity) && !hasQuantity(line);
      const isMisfit = hasCells(line)
        ? (isAfterGap || mayBeHeader) && hasOtherColumns(line, context, index === 1)
        : !fitsInColumn(line, context);
      // The lines of text that follow a page header turn out to be no cells when a table follows them.
      const isAfterText = context.some(
        (upper) => !hasCells(upper) && getFirstFragment(upper).text.length > 30 && spansCells(upper, line),
      );
      if (isMisfit || isAfterText) break;
    }
    const isInLaterColumn = left > getFirstFragment(lines[start] as Line).right;
    const isLastRowWrapped =
      end === index && spacing < 1.5 && (spacing < 0.9 * maxSpacing || /^[\p{Ll}(]/u.test(text) || isInLaterColumn);
    if (hasCells(line) || isInGrid || isLastRowWrapped) end = index + 1;
    maxSpacing = Math.max(maxSpacing, spacing);
  }
  return end;
}

/** Returns true if `line`, which has one fragment, is a group header or a wrapped header above `tableLines`. */
function isHeaderLine(line: Line, tableLines: Line[]): boolean {
  const { text, left } = getFirstFragment(line);
  const spacing = getSpacing(line, tableLines[0]);
  const isIndented = left > getExtent(tableLines.map(getFirstFragment)).right;
  const isSameSize = Math.abs(line.fontSize - (tableLines[0]?.fontSize ?? 0)) < 0.5;
  return spacing < 1 || (isIndented && isSameSize && text.length < 30 && !/^tab/i.test(text) && spacing < 2);
}

/** Returns the runs of consecutive `lines` that have several cells, with the lines of their wrapped cells. */
export function findTableCandidates(lines: Line[], rules: Rules): Line[][] {
  const candidates: Line[][] = [];
  for (let index = 0, end = 0; index < lines.length; index = Math.max(index + 1, end)) {
    const line = lines[index] as Line;
    if (!hasCells(line) || isSelfContained(line) || isListItem(line)) continue;
    const previousEnd = end;
    end = findTableEnd(lines, index, rules);
    let start = index;
    for (; start > previousEnd; start--) {
      const [upper, firstLines] = [lines[start - 1] as Line, lines.slice(start, Math.min(end, start + 3))];
      if (!isInSameGrid(rules, upper, lines[start]) && !isHeaderLine(upper, firstLines)) break;
    }
    candidates.push(lines.slice(start, end));
  }
  return candidates;
}
