import { RIGHT_TO_LEFT } from "./bidi.ts";
import { type Box, type Fragment, getMidline, getOverlap } from "./geometry.ts";

export interface FormField extends Box {
  /** The tooltip or the internal name, for a field without a printed label. */
  name: string;
  /** A boolean is the state of a checkbox or a radio button. */
  value: string | boolean;
}

const DEFAULT_FONT_SIZE = 10;
/** The largest distances between a field and its label, in font sizes. */
const MAX_CHECKBOX_GAP = 2.5;
const MAX_VERTICAL_GAP = 1.6;

const isBeside = (field: Box, fragment: Fragment): boolean =>
  getMidline(fragment) > field.top - 2 && getMidline(fragment) < field.bottom + 2;

function findLabel(field: FormField, fields: FormField[], fragments: Fragment[]): Fragment | undefined {
  const getGap = (fragment: Fragment): number => -getOverlap(field, fragment);
  const hasFieldBetween = ({ left, right }: Fragment): boolean =>
    fields.some(
      (other) =>
        other !== field &&
        other.top < field.bottom - 2 &&
        other.bottom > field.top + 2 &&
        other.left >= Math.min(right, field.right) - 2 &&
        other.right <= Math.max(left, field.left) + 2,
    );
  const neighbors = fragments.filter((fragment) => isBeside(field, fragment)).sort((a, b) => getGap(a) - getGap(b));
  const [before, after] = [true, false].map((isBefore) => {
    const nearest = neighbors.find(({ left, text }) => (left < field.left !== RIGHT_TO_LEFT.test(text)) === isBefore);
    return nearest && !hasFieldBetween(nearest) ? nearest : undefined;
  });
  const above = fragments
    .filter(({ baseline, fontSize }) => baseline <= field.top + 2 && field.top - baseline < MAX_VERTICAL_GAP * fontSize)
    .filter((fragment) => getOverlap(field, fragment) > 0)
    .filter((fragment) => !fields.some((other) => other !== field && isBeside(other, fragment)))
    .sort((a, b) => b.baseline - a.baseline)[0];
  if (typeof field.value === "boolean") {
    const isNear = after && getGap(after) < MAX_CHECKBOX_GAP * after.fontSize;
    const isNearer = isNear && (!before || before.text.endsWith(":") || getGap(after) <= getGap(before) + 2);
    return (isNearer ? after : before) ?? after ?? above;
  }
  return before ?? above;
}

function formatField({ value }: FormField, label: string): string {
  if (typeof value === "boolean") return `${value ? "[x]" : "[ ]"} ${label.replace(/:$/, "")}`.trim();
  const cleanLabel = label.replace(/[\s:：_]*(\.{3,}|_{2,})?$/, "");
  return cleanLabel && value ? `${cleanLabel}${cleanLabel.endsWith("?") ? "" : ":"} ${value}` : value || label;
}

/** Returns the fields that form a grid, with at least two in their row and a printed header above each column. */
function findGridFields(fields: FormField[], fragments: Fragment[]): Set<FormField> {
  const isSameRow = (a: Box, b: Box): boolean => Math.abs(a.top - b.top) < 2;
  const pairedFields = fields.filter((field) =>
    fields.some(
      (other) =>
        other.left > field.left &&
        isSameRow(field, other) &&
        !fragments.some((text) => isBeside(field, text) && text.left > field.left && text.left < other.left),
    ),
  );
  const stackedFields = pairedFields.filter((field) =>
    pairedFields.some(
      (other) =>
        other !== field &&
        Math.abs(other.left - field.left) < 2 &&
        Math.abs(other.top - field.top) < 1.7 * (field.bottom - field.top) + 4 &&
        !fragments.some(
          (text) => getOverlap(text, field) > 0 && text.baseline > other.top !== text.baseline > field.top,
        ),
    ),
  );
  return new Set(fields.filter((field) => stackedFields.some((other) => isSameRow(field, other))));
}

/** Returns `fragments` with each field's value joined to its label. The fields of a grid become table cells. */
export function insertFormFields(fragments: Fragment[], fields: FormField[]): Fragment[] {
  if (fields.length === 0) return fragments;
  const result = [...fragments];
  const gridFields = findGridFields(fields, fragments);
  for (const field of fields.toSorted((a, b) => a.top - b.top || a.left - b.left)) {
    const label = gridFields.has(field) ? undefined : findLabel(field, fields, fragments);
    if (label && result.includes(label)) {
      result[result.indexOf(label)] = { ...label, text: formatField(field, label.text), isField: true };
    } else if (field.value !== "") {
      const isField = !gridFields.has(field);
      const neighbor = fragments.find((fragment) => isBeside(field, fragment));
      const fontSize = neighbor?.fontSize ?? DEFAULT_FONT_SIZE;
      const baseline = neighbor?.baseline ?? (field.top + field.bottom) / 2 + 0.3 * fontSize;
      const text = formatField(field, isField ? field.name : "");
      const previousIndex = result.findLastIndex((fragment) => fragment.baseline <= baseline);
      const [left, right] = [field.left + 2, field.right - 2];
      result.splice(previousIndex + 1, 0, { text, left, right, baseline, fontSize, isBold: false, isField });
    }
  }
  return result;
}
