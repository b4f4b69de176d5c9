import { insertFormFields } from "./form-fields.ts";
import { buildFragments, CELL_GAPS } from "./fragments.ts";
import { type Box, createProjection, findDominantValue, getOverlap, type Rules, type Span } from "./geometry.ts";
import { readAnnotations } from "./page-annotations.ts";
import { readGraphics } from "./page-graphics.ts";
import { layOutPage, type PageElement } from "./page-layout.ts";
import { crossesText, PageText } from "./page-text.ts";
import type { Pdfium } from "./pdfium.ts";

export const NO_RULES: Rules = { horizontal: [], vertical: [] };
/** A scan may have a little real text, such as a stamp or a page number. */
const MAX_STAMP_CHARS = 200;
/** A page without text and with this many paths may have its text converted to outlines. */
const MIN_OUTLINE_PATHS = 30;

export interface PageContent {
  elements: PageElement[];
  needsOcr: boolean;
  /** The text is the invisible layer that other OCR software added. */
  hasOcrLayer: boolean;
}

/** Returns the rules that strike out text. They end with the text, unlike the lines of a chart or a table. */
function findStrikeRules(rules: Box[], spans: Span[]): Box[] {
  return rules.filter((rule) => {
    const crossedSpans = spans.filter((span) => crossesText(rule, span));
    const coveredWidth = crossedSpans.reduce((sum, span) => sum + getOverlap(rule, span), 0);
    const isEndInText = (x: number): boolean =>
      crossedSpans.some(({ left, right, fontSize }) => x > left - 0.4 * fontSize && x < right + 0.4 * fontSize);
    return coveredWidth > 0.7 * (rule.right - rule.left) && isEndInText(rule.left) && isEndInText(rule.right);
  });
}

export function readPage(pdfium: Pdfium, page: number, form: number): PageContent {
  const { native } = pdfium;
  using pageText = new PageText(pdfium, page);
  let spans = pageText.readSpans();
  const angle = findDominantValue(spans, (span) => span.angle) ?? 0;
  const project = createProjection(angle);
  const { rules, imageArea, pathCount, hasInvisibleText } = readGraphics(pdfium, page, project);
  const annotations = readAnnotations(pdfium, page, form, project);
  const strikeRules = findStrikeRules([...rules.horizontal, ...annotations.strikeRules], spans);
  if (strikeRules.length > 0) {
    rules.horizontal = rules.horizontal.filter((rule) => !strikeRules.includes(rule));
    // The document does not state struck-out text. Its glyphs keep their positions, so that the line stays whole.
    spans = pageText
      .readSpans(true)
      .map((glyph) => (strikeRules.some((rule) => crossesText(rule, glyph)) ? { ...glyph, text: "" } : glyph));
  }
  const spansByAngle = Map.groupBy(spans, (span) => span.angle);
  const cellGaps = pageText.hasSpaceCharacters() ? CELL_GAPS.spaceCharacters : CELL_GAPS.positionedWords;
  const fragments = insertFormFields(
    buildFragments(spansByAngle.get(angle) ?? [], rules, cellGaps),
    annotations.fields,
  );
  spansByAngle.delete(angle);
  const elements = [
    ...layOutPage(fragments, rules),
    // Text in another direction, such as a watermark or an axis label, is never a heading.
    ...spansByAngle
      .values()
      .flatMap((otherSpans) => layOutPage(buildFragments(otherSpans, NO_RULES), NO_RULES))
      .map((element) => ({ ...element, fontSize: 0 })),
  ];
  const imageShare = imageArea / (native.FPDF_GetPageWidthF(page) * native.FPDF_GetPageHeightF(page));
  const hasOcrLayer = hasInvisibleText && imageShare > 0.5;
  const needsOcr =
    elements.length === 0
      ? imageShare > 0.02 || pathCount >= MIN_OUTLINE_PATHS
      : imageShare > 0.5 && pageText.charCount <= MAX_STAMP_CHARS && !hasOcrLayer;
  return { elements, needsOcr, hasOcrLayer };
}
