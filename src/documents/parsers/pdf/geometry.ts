/** Coordinates are in points, rotated so that the text runs from left to right and y increases downwards. */
export interface Interval {
  left: number;
  right: number;
}

export interface Box extends Interval {
  top: number;
  bottom: number;
}

export interface PositionedText extends Interval {
  text: string;
  baseline: number;
  fontSize: number;
  isBold: boolean;
}

/** Text with one font and one baseline. */
export interface Span extends PositionedText {
  hasSpaceBefore: boolean;
}

/** The part of a line between two wide gaps: a line of a paragraph or of a table cell. */
export interface Fragment extends PositionedText {
  /** The index in the content stream. */
  order?: number;
  /** A form field with its label, which is never joined to the adjacent lines. */
  isField?: boolean;
}

/** Fragments that share a baseline, from left to right. */
export interface Line {
  fragments: Fragment[];
  baseline: number;
  fontSize: number;
}

/** The straight lines drawn on a page, as boxes without thickness. */
export interface Rules {
  horizontal: Box[];
  vertical: Box[];
}

export interface Point {
  x: number;
  y: number;
}

/** Converts from the coordinates of the PDF file. */
export type Projection = (x: number, y: number) => Point;

/** `angle` is the direction of the text in degrees, counterclockwise. */
export function createProjection(angle: number): Projection {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return (x, y) => ({ x: x * cos + y * sin, y: x * sin - y * cos });
}

export const createBox = (a: Point, b: Point): Box => ({
  left: Math.min(a.x, b.x),
  right: Math.max(a.x, b.x),
  top: Math.min(a.y, b.y),
  bottom: Math.max(a.y, b.y),
});

export const getCenter = ({ left, right }: Interval): number => (left + right) / 2;
export const getWidth = ({ left, right }: Interval): number => right - left;

/** Negative for disjoint intervals: the width of the gap between them. */
export const getOverlap = (a: Interval, b: Interval): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** Returns true if `a` and `b` share their left edge, right edge or center. */
export const areAligned = (a: Interval, b: Interval, tolerance: number): boolean =>
  Math.min(Math.abs(a.left - b.left), Math.abs(a.right - b.right), Math.abs(getCenter(a) - getCenter(b))) < tolerance;

export const getExtent = (intervals: Interval[]): Interval => ({
  left: intervals.reduce((minimum, { left }) => Math.min(minimum, left), Infinity),
  right: intervals.reduce((maximum, { right }) => Math.max(maximum, right), -Infinity),
});

/** Returns the y coordinate of the middle of the lowercase letters. */
export const getMidline = ({ baseline, fontSize }: Pick<Line, "baseline" | "fontSize">): number =>
  baseline - 0.3 * fontSize;

export const hasVerticalRule = ({ vertical }: Rules, left: number, right: number, y: number): boolean =>
  vertical.some((rule) => rule.left >= left && rule.left <= right && rule.top <= y + 1 && rule.bottom >= y - 1);

export const hasHorizontalRule = ({ horizontal }: Rules, top: number, bottom: number, range: Interval): boolean =>
  horizontal.some((rule) => rule.top > top && rule.top < bottom && getOverlap(rule, range) > 0);

/** Returns the `getKey` value that covers the most characters of `items`. */
export function findDominantValue<Item extends { text: string }, Key>(
  items: Iterable<Item>,
  getKey: (item: Item) => Key,
): Key | undefined {
  const lengths = new Map<Key, number>();
  for (const item of items) lengths.set(getKey(item), (lengths.get(getKey(item)) ?? 0) + item.text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export const getShare = <Item>(items: Item[], predicate: (item: Item) => unknown): number =>
  items.filter(predicate).length / (items.length || 1);

/** Groups `fragments` by baseline, from top to bottom. */
export function groupIntoLines(fragments: Fragment[]): Line[] {
  const lines: Line[] = [];
  for (const fragment of fragments.toSorted((a, b) => a.baseline - b.baseline)) {
    const { baseline, fontSize } = fragment;
    const line = lines.at(-1);
    if (line && baseline - line.baseline < 0.35 * Math.min(fontSize, line.fontSize)) line.fragments.push(fragment);
    else lines.push({ fragments: [fragment], baseline, fontSize });
  }
  for (const line of lines) line.fragments.sort((a, b) => a.left - b.left);
  return lines;
}
