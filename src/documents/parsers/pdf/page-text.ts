import { RIGHT_TO_LEFT, restoreLigature } from "./bidi.ts";
import { type Box, createProjection, getMidline, getOverlap, type Projection, type Span } from "./geometry.ts";
import type { Pdfium } from "./pdfium.ts";

const BOLD_FONT = /bold|black|heavy|demi|-medi$|\bcmbx|\bsfbx|[-.](b|bd)$/i;
/** PDFium reports a hyphen at the end of a line as this code. */
const LINE_END_HYPHEN = 2;
/** A gap of more than this many font sizes ends a span. */
const MAX_WORD_GAP = 0.7;
const MIN_PROSE_LINE_CHARS = 60;

interface TextStyle {
  fontSize: number;
  isBold: boolean;
  angle: number;
  project: Projection;
}

export interface DirectedSpan extends Span {
  /** The direction of the text in degrees, which defines the coordinates of the span. */
  angle: number;
}

/** Reads the text of one page. A call into PDFium per character is slow, so most calls are made per word. */
export class PageText implements Disposable {
  readonly charCount: number;
  private readonly pdfium: Pdfium;
  private readonly handle: number;
  /** The text, if it has one UTF-16 code unit for each character of the page. */
  private readonly text?: string;
  private readonly codes: Uint16Array | Uint32Array;
  /** The indexes of the digits and signs whose glyphs are superscripts, although their font and baseline are normal. */
  private readonly raisedIndexes = new Set<number>();
  private readonly boldFonts = new Map<number, boolean>();
  private readonly projections = new Map<number, Projection>();

  constructor(pdfium: Pdfium, page: number) {
    const { native } = pdfium;
    this.pdfium = pdfium;
    this.handle = native.FPDFText_LoadPage(page);
    this.charCount = native.FPDFText_CountChars(this.handle);
    const pointer = native.malloc(2 * this.charCount + 2);
    const unitCount = native.FPDFText_GetText(this.handle, 0, this.charCount, pointer) - 1;
    const text = pdfium
      .getBytes(pointer, 2 * Math.max(0, unitCount))
      .toString("utf16le")
      .replaceAll("\ufffe", "-");
    native.free(pointer);
    // FPDFText_GetText omits control characters and those outside UCS-2, which shifts the indexes.
    if (unitCount === this.charCount && !/[\ud800-\udfff]/.test(text)) {
      this.text = text;
      this.codes = new Uint16Array(unitCount);
      Buffer.from(this.codes.buffer).write(text, "utf16le");
    } else {
      this.codes = Uint32Array.from({ length: this.charCount }, (_, index) => {
        const code = native.FPDFText_GetUnicode(this.handle, index);
        return code === LINE_END_HYPHEN ? 0x2d : code >>> 0 > 0x10ffff ? 0xfffd : code;
      });
    }
    this.findRaisedGlyphs();
  }

  private findRaisedGlyphs(): void {
    const { pdfium, codes, handle, raisedIndexes } = this;
    const { native, output } = pdfium;
    const isDigit = (index: number): boolean => (codes[index] ?? 0) >= 48 && (codes[index] ?? 0) <= 57;
    const isRaised = (index: number): boolean => {
      native.FPDFText_GetCharBox(handle, index, output, output + 8, output + 16, output + 24);
      native.FPDFText_GetCharOrigin(handle, index, output + 32, output + 40);
      const [bottom, top, baseline] = [pdfium.getDouble(2), pdfium.getDouble(3), pdfium.getDouble(5)];
      return top > bottom && bottom - baseline > 0.5 * (top - bottom);
    };
    for (let index = codes.length - 1; index >= 0; index--) {
      const isLastDigit = isDigit(index) && !isDigit(index + 1);
      if (!isLastDigit && !(raisedIndexes.size > 0 && raisedIndexes.has(index + 1))) continue;
      if (isDigit(index) ? isRaised(index) : /[-−+]/.test(this.getText(index, index + 1))) raisedIndexes.add(index);
    }
  }

  [Symbol.dispose](): void {
    this.pdfium.native.FPDFText_ClosePage(this.handle);
  }

  private getText(start: number, end: number): string {
    if (this.text) return this.text.slice(start, end);
    if (end - start > 4096) return this.getText(start, start + 4096) + this.getText(start + 4096, end);
    return String.fromCodePoint(...this.codes.slice(start, end));
  }

  private getObject(index: number): number {
    return this.pdfium.native.FPDFText_GetTextObject(this.handle, index);
  }

  private getOrigin(index: number, project: Projection): { x: number; y: number } {
    const { pdfium } = this;
    pdfium.native.FPDFText_GetCharOrigin(this.handle, index, pdfium.output, pdfium.output + 8);
    return project(pdfium.getDouble(0), pdfium.getDouble(1));
  }

  private getRight(index: number, project: Projection): number {
    const { pdfium } = this;
    pdfium.native.FPDFText_GetLooseCharBox(this.handle, index, pdfium.output);
    const [topLeft, bottomRight] = [0, 2].map((at) => project(pdfium.getFloat(at), pdfium.getFloat(at + 1)).x);
    return Math.max(topLeft ?? 0, bottomRight ?? 0);
  }

  private getStyle(index: number, object: number): TextStyle {
    const { pdfium, handle } = this;
    const { native, output } = pdfium;
    native.FPDFText_GetMatrix(handle, index, output);
    const [a, b, c, d] = [pdfium.getFloat(0), pdfium.getFloat(1), pdfium.getFloat(2), pdfium.getFloat(3)];
    const nominalSize = native.FPDFText_GetFontSize(handle, index);
    const fontSize = Math.abs((nominalSize * (a * d - b * c)) / Math.hypot(a, b)) || 1;
    let angle = Math.round((Math.atan2(b * nominalSize, a * nominalSize) * 180) / Math.PI / 15) * 15 || 0;
    if (angle === 0 && (this.codes[index] ?? 0) >= 0x3000 && this.isVertical(index, object, fontSize)) angle = -90;
    const isBold = this.boldFonts.getOrInsertComputed(native.FPDFTextObj_GetFont(object), (font) =>
      BOLD_FONT.test(pdfium.readString((...buffer) => native.FPDFFont_GetBaseFontName(font, ...buffer), "latin1")),
    );
    return { fontSize, isBold, angle, project: this.projections.getOrInsertComputed(angle, createProjection) };
  }

  /** A CJK font in vertical writing mode has upright glyphs that advance downwards. */
  private isVertical(index: number, object: number, fontSize: number): boolean {
    if (this.getObject(index + 1) !== object) return false;
    const project = this.projections.getOrInsertComputed(0, createProjection);
    return this.getOrigin(index + 1, project).y - this.getOrigin(index, project).y > fontSize / 2;
  }

  /** Returns the spans in the order of the content stream. With `isPerGlyph`, each glyph is a span. */
  readSpans(isPerGlyph = false): DirectedSpan[] {
    const { codes, charCount } = this;
    if (!isPerGlyph && (this.raisedIndexes.size > 0 || RIGHT_TO_LEFT.test(this.getText(0, charCount))))
      return this.readSpans(true);
    const spans: DirectedSpan[] = [];
    let current: { span: DirectedSpan; style: TextStyle; object: number; start: number; end: number } | undefined;
    const closeSpan = (): void => {
      if (!current) return;
      const { span, style, start, end } = current;
      span.text = this.getText(start, end);
      if (isPerGlyph) span.text = restoreLigature(span.text);
      span.right = Math.max(span.left, this.getRight(end - 1, style.project));
      if (span.angle === 0 && this.raisedIndexes.has(start)) {
        span.baseline -= 0.3 * span.fontSize;
        span.fontSize *= 0.7;
      }
      spans.push(span);
    };
    for (let start = 0, end = 1; start < charCount; start = end++) {
      const code = codes[start] ?? 0;
      if (code < 32 || (code === 32 && (!isPerGlyph || this.isGenerated(start)))) continue;
      const object = this.getObject(start);
      if (!object) continue;
      if (!isPerGlyph) {
        while ((codes[end] ?? 0) > 32) end++;
        if (this.getObject(end - 1) !== object) for (end = start + 1; this.getObject(end) === object; ) end++;
      }
      const style: TextStyle = current?.object === object ? current.style : this.getStyle(start, object);
      const { x, y } = this.getOrigin(start, style.project);
      if (!isPerGlyph && current?.object !== object) end = this.findProseLineEnd(start, object, x, style) ?? end;
      if (current?.object === object) {
        const isContinuation = isPerGlyph
          ? start === current.end && x === current.span.left
          : this.isAdjacent(current.end - 1, start, x, style);
        if (isContinuation) {
          current.end = end;
          continue;
        }
      }
      closeSpan();
      const { fontSize, isBold, angle } = style;
      const hasSpaceBefore = !isPerGlyph && codes[start - 1] === 32 && !this.isGenerated(start - 1);
      const span = { text: "", left: x, right: x, baseline: y, fontSize, isBold, angle, hasSpaceBefore };
      current = { span, style, object, start, end };
    }
    closeSpan();
    // PDFium sorts the columns of vertical text from left to right, but they are read from right to left.
    const isVerticalPage = spans.every(({ angle, text }) => angle === -90 && text >= "\u3000");
    return isVerticalPage ? spans.sort((a, b) => Math.round(a.baseline - b.baseline)) : spans;
  }

  /** Returns true if the page has space characters of its own, and not only those that PDFium infers from gaps. */
  hasSpaceCharacters(): boolean {
    let count = 0;
    return this.codes.some((code, index) => code === 32 && !this.isGenerated(index) && ++count > this.charCount / 50);
  }

  private isGenerated(index: number): boolean {
    return this.pdfium.native.FPDFText_IsGenerated(this.handle, index) === 1;
  }

  /** Returns the end of the line at `start` if it is one text object, too dense to hold the gaps of a table row. */
  private findProseLineEnd(start: number, object: number, x: number, style: TextStyle): number | undefined {
    const { codes } = this;
    if (this.getObject(start + MIN_PROSE_LINE_CHARS) !== object) return;
    let [end, digitCount] = [start, 0];
    for (let code = codes[end] ?? 0; code >= 32; code = codes[++end] ?? 0) if (code >= 48 && code <= 57) digitCount++;
    while (codes[end - 1] === 32) end--;
    const length = end - start;
    if (length < MIN_PROSE_LINE_CHARS || digitCount > length / 8 || this.getObject(end - 1) !== object) return;
    const isDense = this.getOrigin(end - 1, style.project).x - x < 0.48 * style.fontSize * length;
    return isDense && !this.isGenerated(codes.lastIndexOf(32, end - 1)) ? end : undefined;
  }

  /** Returns true if the word at `start`, positioned at `x`, follows the character at `last` after a normal space. */
  private isAdjacent(last: number, start: number, x: number, { fontSize, project }: TextStyle): boolean {
    if (start - last !== 2) return false;
    // The first condition usually decides, and is the cheaper one.
    const advance = x - this.getOrigin(last, project).x;
    return advance > 0 && (advance < 1.05 * fontSize || x - this.getRight(last, project) < MAX_WORD_GAP * fontSize);
  }
}

/** Returns true if `rule` passes through the middle of the letters of `span`. */
export const crossesText = (rule: Box, span: Span): boolean =>
  Math.abs(rule.top - getMidline(span)) < 0.16 * span.fontSize &&
  getOverlap(rule, span) > Math.min(0.5 * (span.right - span.left), span.fontSize);
