import { createBox, type Point, type Projection, type Rules } from "./geometry.ts";
import type { Pdfium } from "./pdfium.ts";

const OBJECT_TYPES = { text: 1, path: 2, image: 3, form: 5 };
const SEGMENT_LINE_TO = 0;
const RENDER_MODE_INVISIBLE = 3;
const MAX_RULE_THICKNESS = 3;
const MIN_RULE_LENGTH = 3;
/** A page with more path segments is a drawing, and its further segments are ignored. */
const MAX_SEGMENTS = 20_000;

export interface PageGraphics {
  rules: Rules;
  /** The total area of the images, in square points. */
  imageArea: number;
  pathCount: number;
  /** The first text drawn is invisible, as in the text layer that OCR software adds to a scan. */
  hasInvisibleText: boolean;
}

/** Joins collinear horizontal rules, since many producers draw the border of each cell separately. */
function mergeHorizontalRules(rules: Rules): void {
  const sortedRules = rules.horizontal.sort((a, b) => Math.round(a.top) - Math.round(b.top) || a.left - b.left);
  rules.horizontal = [];
  for (const rule of sortedRules) {
    const previous = rules.horizontal.at(-1);
    if (previous && Math.round(previous.top) === Math.round(rule.top) && rule.left <= previous.right + 1)
      previous.right = Math.max(previous.right, rule.right);
    else rules.horizontal.push(rule);
  }
}

export function readGraphics(pdfium: Pdfium, page: number, projectPage: Projection): PageGraphics {
  const { native, output } = pdfium;
  const rules: Rules = { horizontal: [], vertical: [] };
  let [imageArea, pathCount, segmentCount] = [0, 0, 0];
  let hasInvisibleText: boolean | undefined;

  function addRule(start: Point, end: Point): void {
    const { left, right, top, bottom } = createBox(start, end);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    if (bottom - top <= MAX_RULE_THICKNESS && right - left > MIN_RULE_LENGTH)
      rules.horizontal.push({ left, right, top: y, bottom: y });
    else if (right - left <= MAX_RULE_THICKNESS && bottom - top > MIN_RULE_LENGTH)
      rules.vertical.push({ left: x, right: x, top, bottom });
  }

  function applyMatrix(object: number, project: Projection): Projection {
    native.FPDFPageObj_GetMatrix(object, output);
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = [0, 1, 2, 3, 4, 5].map((index) => pdfium.getFloat(index));
    return (x, y) => project(a * x + c * y + e, b * x + d * y + f);
  }

  function getCorners(object: number, project: Projection): [Point, Point] {
    native.FPDFPageObj_GetBounds(object, output, output + 4, output + 8, output + 12);
    return [project(pdfium.getFloat(0), pdfium.getFloat(1)), project(pdfium.getFloat(2), pdfium.getFloat(3))];
  }

  function readPath(path: number, project: Projection): void {
    pathCount++;
    const count = native.FPDFPath_CountSegments(path);
    segmentCount += count;
    if (segmentCount > MAX_SEGMENTS) return;
    native.FPDFPath_GetDrawMode(path, output, output + 4);
    const isStroked = pdfium.getInteger(1) !== 0;
    // A filled path is a rule only if it is thin: the edges of a background are not borders.
    if (!isStroked) return void addRule(...getCorners(path, project));
    const projectPath = applyMatrix(path, project);
    let previous: Point | undefined;
    for (let index = 0; index < count; index++) {
      const segment = native.FPDFPath_GetPathSegment(path, index);
      native.FPDFPathSegment_GetPoint(segment, output, output + 4);
      const point = projectPath(pdfium.getFloat(0), pdfium.getFloat(1));
      if (previous && native.FPDFPathSegment_GetType(segment) === SEGMENT_LINE_TO) addRule(previous, point);
      previous = point;
    }
  }

  function readObject(object: number, project: Projection): void {
    const type = native.FPDFPageObj_GetType(object);
    if (type === OBJECT_TYPES.text) {
      hasInvisibleText ??= native.FPDFTextObj_GetTextRenderMode(object) === RENDER_MODE_INVISIBLE;
    } else if (type === OBJECT_TYPES.path) {
      readPath(object, project);
    } else if (type === OBJECT_TYPES.image) {
      const { left, right, top, bottom } = createBox(...getCorners(object, project));
      imageArea += (right - left) * (bottom - top);
    } else if (type === OBJECT_TYPES.form) {
      const projectForm = applyMatrix(object, project);
      for (let index = 0, count = native.FPDFFormObj_CountObjects(object); index < count; index++)
        readObject(native.FPDFFormObj_GetObject(object, index), projectForm);
    }
  }

  for (let index = 0, count = native.FPDFPage_CountObjects(page); index < count; index++)
    readObject(native.FPDFPage_GetObject(page, index), projectPage);
  mergeHorizontalRules(rules);
  return { rules, imageArea, pathCount, hasInvisibleText: hasInvisibleText ?? false };
}
