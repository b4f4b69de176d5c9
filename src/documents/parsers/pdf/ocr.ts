import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { MB } from "../../limits.ts";
import { ocrContext } from "../../ocr-context.ts";
import { RIGHT_TO_LEFT } from "./bidi.ts";
import { type Box, createBox, createProjection, getCenter, type Span } from "./geometry.ts";
import type { Pdfium } from "./pdfium.ts";

const MAX_DPI = 300;
/** An A4 page at 300 dpi has 8.7 million pixels. A larger page is rendered at a lower resolution. */
const MAX_PIXELS = 16_000_000;
const MAX_SIDE_PIXELS = 10_000;
/** Each language slows recognition, so an installation with more than this many uses English only. */
const MAX_LANGUAGES = 4;
/** A line with a lower mean confidence, in percent, is usually part of a picture. */
const MIN_CONFIDENCE = 50;
const BITMAP_GRAY = 1;

export interface PageImage {
  /** The image in the PGM format. */
  bytes: Buffer;
  dpi: number;
}

/** Renders the page in grayscale, rotated clockwise by `quarterTurns`. */
export function renderPage({ native }: Pdfium, document: number, pageIndex: number, quarterTurns = 0): PageImage {
  const page = native.FPDF_LoadPage(document, pageIndex);
  const size = [native.FPDF_GetPageWidthF(page), native.FPDF_GetPageHeightF(page)];
  const [pageWidth = 1, pageHeight = 1] = quarterTurns % 2 ? size.reverse() : size;
  const scale = Math.min(
    MAX_DPI / 72,
    Math.sqrt(MAX_PIXELS / (pageWidth * pageHeight)),
    MAX_SIDE_PIXELS / Math.max(pageWidth, pageHeight),
  );
  const [width, height] = [Math.ceil(pageWidth * scale), Math.ceil(pageHeight * scale)];
  const pointer = native.malloc(width * height);
  const bitmap = native.FPDFBitmap_CreateEx(width, height, BITMAP_GRAY, pointer, width);
  native.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xffffffff);
  native.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, quarterTurns, 0);
  native.FPDF_ClosePage(page);
  const pixels = new Uint8Array(native.memory.buffer, pointer, width * height);
  const bytes = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]);
  native.FPDFBitmap_Destroy(bitmap);
  native.free(pointer);
  return { bytes, dpi: scale * 72 };
}

interface Word extends Box {
  text: string;
  lineKey: string;
  confidence: number;
}

const getMedian = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** Returns the direction of the text in degrees, which includes the skew of the scan. */
function findTextAngle(lines: Word[][]): number {
  const angles = lines.flatMap((words) => {
    const [first, last] = [words[0] as Word, words.at(-1) as Word];
    const sign = RIGHT_TO_LEFT.test(first.text) ? -1 : 1;
    const rise = (first.top + first.bottom - last.top - last.bottom) / 2;
    const angle = (Math.atan2(sign * rise, sign * (getCenter(last) - getCenter(first))) * 180) / Math.PI;
    return words.length > 2 ? (angle < -135 ? angle + 360 : angle) : [];
  });
  return getMedian(angles);
}

export interface RecognizedText {
  spans: Span[];
  /** The direction of the text in degrees, counterclockwise. */
  angle: number;
}

/** Converts the TSV output of tesseract to spans. `scale` is the size of a pixel in points. */
export function parseOcrOutput(tsv: string, scale: number): RecognizedText {
  const words = tsv.split(/\r?\n/).flatMap((row): Word[] => {
    const fields = row.split("\t");
    const [left = 0, top = 0, width = 0, height = 0, confidence = 0] = fields.slice(6, 11).map(Number);
    const text = fields[11]?.trim() ?? "";
    // Table borders are recognized as vertical bars.
    if (fields[0] !== "5" || /^[|_]*$/.test(text)) return [];
    return [
      { text, lineKey: fields.slice(2, 5).join(), confidence, left, top, right: left + width, bottom: top + height },
    ];
  });
  const lines = [...Map.groupBy(words, ({ lineKey }) => lineKey).values()].filter(
    (line) => line.reduce((sum, { confidence }) => sum + confidence, 0) >= MIN_CONFIDENCE * line.length,
  );
  const angle = findTextAngle(lines);
  const project = createProjection(angle);
  const measuredLines = lines.map((line) => {
    const boxes = line.map(({ text, left, top, right, bottom }) => ({
      text,
      ...createBox(project(left * scale, -top * scale), project(right * scale, -bottom * scale)),
    }));
    // Capitals, digits and ascenders are about 0.73 of the font size above the baseline, and descenders 0.21 below.
    const sizes = boxes.map(({ text, top, bottom }) => {
      const ascent = /^[acegmnopqrsuvwxyz.,:;-]+$/.test(text) ? 0.53 : 0.73;
      return (bottom - top) / (ascent + (/[gjpqy(),;]/.test(text) ? 0.21 : 0));
    });
    const fontSize = getMedian(sizes) || 1;
    const baseline = getMedian(
      boxes.map(({ text, bottom }) => bottom - (/[gjpqy()]/.test(text) ? 0.21 * fontSize : 0)),
    );
    return { boxes, fontSize, baseline };
  });
  const bodySize = getMedian(measuredLines.flatMap(({ boxes, fontSize }) => boxes.map(() => fontSize)));
  const spans = measuredLines.flatMap(({ boxes, baseline, fontSize }) =>
    boxes.map((box, index) => ({
      // A bullet is recognized as one of these characters.
      text: index === 0 && /^[e¢°«]$/.test(box.text) && /^\p{Lu}/u.test(boxes[1]?.text ?? "") ? "•" : box.text,
      left: box.left,
      right: box.right,
      baseline,
      fontSize: Math.abs(fontSize / bodySize - 1) < 0.25 ? bodySize : fontSize,
      isBold: false,
      hasSpaceBefore: !/^[\u3000-\u9fff]/.test(box.text),
    })),
  );
  return { spans, angle };
}

async function runTesseract(executable: string, args: string[], timeoutMs: number, input?: Buffer): Promise<string> {
  // OpenMP threads make tesseract slower on a loaded machine, and would compete with the model.
  const env = { ...process.env, OMP_THREAD_LIMIT: "1" };
  const options = { env, timeout: Math.max(1, Math.ceil(timeoutMs)), maxBuffer: 16 * MB, windowsHide: true };
  const result = promisify(execFile)(executable, args, options);
  const { onProcessChange } = ocrContext.getStore() ?? {};
  onProcessChange?.(result.child.pid);
  // A write error means that the process has exited, which rejects `result`.
  result.child.stdin?.on("error", () => {}).end(input);
  return (await result.finally(() => onProcessChange?.(undefined))).stdout;
}

/** Returns the value of the `-l` option: the installed languages. */
export async function selectLanguages(executable: string, timeoutMs: number): Promise<string> {
  const lines = (await runTesseract(executable, ["--list-langs"], timeoutMs)).split(/\r?\n/).slice(1);
  const languages = lines.filter((name) => /^[a-z]{3}(_[a-z]+)?$/.test(name) && !/^(osd|equ|snu|eng)$/.test(name));
  return [...(languages.length < MAX_LANGUAGES ? languages : []), ...lines.filter((name) => name === "eng")].join("+");
}

export async function recognizeText(
  executable: string,
  image: PageImage,
  languages: string,
  timeoutMs: number,
): Promise<RecognizedText> {
  // Page segmentation mode 1 detects the orientation and the columns.
  const options = [
    "--dpi",
    String(Math.round(image.dpi)),
    "-l",
    languages,
    "--psm",
    "1",
    "-c",
    "tessedit_create_tsv=1",
  ];
  return parseOcrOutput(
    await runTesseract(executable, ["stdin", "stdout", ...options], timeoutMs, image.bytes),
    72 / image.dpi,
  );
}
