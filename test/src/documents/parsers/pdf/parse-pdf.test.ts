import { expect, test } from "vitest";
import { FIRST_CUSTOM_OBJECT, formatPdfStream } from "../../../../../bench/harness/pdf.ts";
import { parsePdf } from "../../../../../src/documents/parsers/pdf/parse-pdf.ts";
import {
  drawLines,
  drawRule,
  drawScripts,
  drawText,
  PROSE_LINES,
  readBlocks,
  readTexts,
} from "../../../../support/pdf.ts";

const drawProse = (y) => drawLines(50, y, PROSE_LINES);

test("font size, weight and section numbers give the heading path, across pages", async () => {
  const drawHeading = (y, text, size) => drawText(50, y, text, { size, isBold: true });
  const blocks = await readBlocks([
    drawHeading(60, "Handbook", 20) +
      drawHeading(100, "1 Leave", 14) +
      drawHeading(130, "1.1 Parents", 14) +
      drawProse(150),
    drawProse(60) + drawHeading(160, "Notice", 10) + drawProse(180) + drawHeading(280, "2 Pay", 14) + drawProse(300),
  ]);
  expect(blocks.map(({ parentHeadings, heading }) => [...parentHeadings, heading].join(" > "))).toEqual([
    "Handbook > 1 Leave > 1.1 Parents",
    "Handbook > 1 Leave > 1.1 Parents",
    "Handbook > 1 Leave > 1.1 Parents > Notice",
    "Handbook > 2 Pay",
  ]);
});

test("a heading without content is kept as text", async () => {
  const texts = await readTexts([drawProse(60) + drawText(50, 200, "Closed on Mondays", { size: 16 })]);
  expect(texts.at(-1)).toBe("Closed on Mondays");
});

test.each([
  ["It held 4.2 × 10^{7} cells", "It held 4.2 × 10^7 cells"],
  ["There are 2^{16} codes", "There are 2^16 codes"],
  ["The rate is 5 s^{-1} at most", "The rate is 5 s^-1 at most"],
  ["It covers 40 km^{2} of land", "It covers 40 km² of land"],
  ["Staff rose to 85^{3} in May", "Staff rose to 85 [3] in May"],
  ["It opened in 1998.^{12,13} Then", "It opened in 1998. [12,13] Then"],
  ["On the 3^{rd} day", "On the 3rd day"],
  ["Both CO_{2} and 101_{2} occur", "Both CO2 and 101_2 occur"],
])("%s is read as %s", async (markup, expected) => {
  expect(await readTexts([drawScripts(100, markup)])).toEqual([expected]);
});

test("a footnote on the page makes a superscript its mark, unless a word already refers to it", async () => {
  const footnote = drawScripts(700, "^{2}Counted in May.", 8);
  expect(await readTexts([drawScripts(100, "We have 10^{2} vans.") + footnote])).toEqual([
    "We have 10 [2] vans.",
    "[2] Counted in May.",
  ]);
  expect((await readTexts([drawScripts(100, "Samples^{2} held 10^{2} cells.") + footnote]))[0]).toBe(
    "Samples [2] held 10^2 cells.",
  );
});

test("a digit whose glyph is drawn raised is a superscript", async () => {
  const widths = "/FirstChar 51 /LastChar 51 /Widths [400] /FontBBox [0 0 1000 1000] /FontMatrix [0.001 0 0 0.001 0 0]";
  const fonts = `/F3 << /Type /Font /Subtype /Type3 ${widths} /Encoding << /Differences [51 /three] >> /CharProcs << /three ${FIRST_CUSTOM_OBJECT} 0 R >> >>`;
  const objects = [formatPdfStream("400 0 0 400 350 800 d1 0 400 350 400 re f")];
  const content = "BT 50 700 Td /F1 10 Tf (Staff rose to 85) Tj /F3 10 Tf (3) Tj /F1 10 Tf ( in May.) Tj ET";
  expect(await readTexts([content], { fonts, objects })).toEqual(["Staff rose to 85 [3] in May."]);
});

test("struck-out text is omitted, and underlined text is kept", async () => {
  // "$55" extends from 86.1 to 102.8.
  const content = drawText(50, 100, "It costs $55 $39 a day.");
  expect(await readTexts([content + drawRule(85, 97, 102, 97)])).toEqual(["It costs $39 a day."]);
  expect(await readTexts([content + drawRule(85, 101, 102, 101)])).toEqual(["It costs $55 $39 a day."]);
  const entries =
    "/Annots [<< /Subtype /StrikeOut /Rect [85 690 102 700] /QuadPoints [85 700 102 700 85 690 102 690] >>]";
  expect(await readTexts([{ content, entries }])).toEqual(["It costs $39 a day."]);
});

test("list items keep their numbers and their wrapped lines", async () => {
  const content = [
    drawText(50, 100, "4.") + drawLines(75, 100, ["Open the valve and wait until the", "gauge settles"]),
    drawText(50, 124, "5.") + drawText(75, 124, "Close it"),
  ];
  expect(await readBlocks([content.join("")])).toMatchObject([
    { kind: "listItem", text: "4. Open the valve and wait until the gauge settles" },
    { kind: "listItem", text: "5. Close it" },
  ]);
});

test("form values follow their labels", async () => {
  const fields = [
    [150, 100, 100, "/FT /Tx /V (7,850)"],
    [50, 156, 100, "/FT /Tx /V (Leeds)"],
    [50, 200, 12, "/FT /Btn /V /Yes /AS /Yes"],
    [50, 230, 12, "/FT /Btn /V /Off /AS /Off"],
    [150, 260, 100, "/FT /Ch /Ff 131072 /V (nw) /Opt [[(s) (South)] [(nw) (North West)]]"],
    [150, 300, 100, "/FT /Tx /TU (Reference) /V (A17)"],
    [150, 340, 100, "/FT /Tx /Ff 8192 /V (password)"],
    [150, 380, 100, "/FT /Tx /F 2 /V (hidden)"],
  ];
  const objects = fields.map(
    ([x, y, width, entries], index) =>
      `<< /Type /Annot /Subtype /Widget /T (f${index}) /Rect [${x} ${789 - y} ${x + width} ${803 - y}] ${entries} >>`,
  );
  const references = `[${objects.map((_, index) => `${FIRST_CUSTOM_OBJECT + index} 0 R`).join(" ")}]`;
  const labels = [
    [50, 100, "Amount:"],
    [50, 140, "City"],
    [68, 200, "Parking"],
    [68, 230, "Lunch"],
    [50, 260, "Region"],
  ];
  const page = { content: labels.map((label) => drawText(...label)).join(""), entries: `/Annots ${references}` };
  expect(await readTexts([page], { objects, catalog: `/AcroForm << /Fields ${references} >>` })).toEqual([
    "Amount: 7,850",
    "City: Leeds",
    "[x] Parking",
    "[ ] Lunch",
    "Region: North West",
    "Reference: A17",
  ]);
});

test.each([
  ["90ms-RKSJ-H", "Japan1", "91a08f91", "蔵書"],
  ["GBK-EUC-H", "GB1", "cdbccae9", "图书"],
  ["KSCms-UHC-H", "Korea1", "c3a5", "책"],
])("a font with the predefined CMap %s is decoded", async (cmap, ordering, codes, expected) => {
  const descendant = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Serif /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >> >>`;
  const fonts = `/F3 << /Type /Font /Subtype /Type0 /BaseFont /Serif /Encoding /${cmap} /DescendantFonts [${descendant}] >>`;
  expect(await readTexts([`BT /F3 12 Tf 50 700 Td <${codes}> Tj ET`], { fonts })).toEqual([expected]);
});

test.each([
  [["ب", "لا", "ط", "ل", "ا", " ", "9", "0", " ", "د", "د", "ع"], "عدد 90 الطلاب"],
  [["\ufe8f", "\ufefc", "\ufec4", "\ufedf", "\ufe8d"], "الطلاب"],
  [["ر", "ي", "خ", " ", "في"], "في خير"],
  [["P", "D", "F", " ", "1", ".", "5", " ", "ם", "ו", "ל", "ש"], "שלום PDF 1.5"],
  [["o", "\ufb03", "c", "e"], "office"],
])("the glyphs %j, from left to right, are read as %s", async (glyphs, expected) => {
  const codes = glyphs.map((glyph) => (glyph === " " ? 32 : 65 + glyphs.indexOf(glyph)).toString(16));
  const mappings = glyphs.map(
    (glyph, index) => `<${codes[index]}> <${Buffer.from(glyph, "utf16le").swap16().toString("hex")}>`,
  );
  const cmap = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${glyphs.length} beginbfchar ${mappings.join(" ")} endbfchar endcmap`;
  const fonts = `/F3 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode ${FIRST_CUSTOM_OBJECT} 0 R >>`;
  const content = `BT /F3 12 Tf 50 700 Td <${codes.join("")}> Tj ET`;
  expect(await readTexts([content], { fonts, objects: [formatPdfStream(cmap)] })).toEqual([expected]);
});

test("a damaged file is rejected, and the next file is read", async () => {
  await expect(parsePdf(Buffer.from("%PDF-1.4 no objects"))).rejects.toThrow("invalid PDF structure");
  expect(await readTexts([drawText(50, 100, "Intact.")])).toEqual(["Intact."]);
});
