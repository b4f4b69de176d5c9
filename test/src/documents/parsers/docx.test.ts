import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocx } from "../../../../src/documents/parsers/docx.ts";
import { formatCounter } from "../../../../src/documents/parsers/office-text.ts";
import { buildZip, extractFile } from "../../../support/office-files.ts";

const buildRun = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const buildParagraph = (content, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : buildRun(content)}</w:p>`;
const buildDocument = (body, parts = {}) =>
  buildZip({
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    ...Object.fromEntries(
      Object.entries(parts).map(([name, xml]) => [`word/${name}.xml`, `<w:${name}>${xml}</w:${name}>`]),
    ),
  });
const readTexts = (body, parts) => [...parseDocx(buildDocument(body, parts)).blocks].map(({ text }) => text);

const LEVELS = [
  ["decimal", "%1."],
  ["decimal", "%1.%2"],
  ["lowerLetter", "(%3)"],
].map(
  ([format, text], level) =>
    `<w:lvl w:ilvl="${level}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`,
);
const numbering = `<w:abstractNum w:abstractNumId="0">${LEVELS.join("")}</w:abstractNum>
  <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
  <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`;
const buildListProperties = (level, listId = 1) =>
  `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${listId}"/></w:numPr>`;
const buildClause = (text, level, listId) => buildParagraph(text, buildListProperties(level, listId));

test("clauses have the numbers of their position in the outline", async () => {
  const outline = fc.array(fc.array(fc.nat(4), { maxLength: 4 }), { maxLength: 5 });
  await fc.assert(
    fc.property(outline, (sections) => {
      const clauses = sections.flatMap((section, first) => [
        [0, `${first + 1}.`],
        ...section.flatMap((itemCount, second) => [
          [1, `${first + 1}.${second + 1}`],
          ...[..."abcd".slice(0, itemCount)].map((letter) => [2, `(${letter})`]),
        ]),
      ]);
      const body = clauses.map(([level]) => buildClause("Text.", level)).join("");
      expect(readTexts(body, { numbering })).toEqual(clauses.map(([, number]) => `${number} Text.`));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a nested item carries the label of its parent", () =>
  expect(readTexts(buildClause("Payment", 0) + buildClause("It is due in May.", 1), { numbering })).toEqual([
    "1. Payment",
    "1. Payment › 1.1 It is due in May.",
  ]));

test("a restarted list, a deleted clause and a numbered heading style", () => {
  const styles = `<w:style w:styleId="U1"><w:name w:val="heading 1"/><w:pPr>${buildListProperties(0)}</w:pPr></w:style>`;
  const body = [
    buildParagraph("Scope", '<w:pStyle w:val="U1"/>'),
    buildParagraph(
      "<w:del><w:r><w:delText>Old</w:delText></w:r></w:del>",
      `${buildListProperties(1)}<w:rPr><w:del/></w:rPr>`,
    ),
    buildClause("Kept", 1),
    buildClause("Annex", 0, 2),
    buildClause("Next", 0, 2),
  ].join("");
  expect(
    [...parseDocx(buildDocument(body, { numbering, styles })).blocks].map(({ heading, text }) => [heading, text]),
  ).toEqual([
    ["1. Scope", "1.1 Kept"],
    ["1. Scope", "7. Annex"],
    ["1. Scope", "8. Next"],
  ]);
});

test.each([
  [1994, "I", "MCMXCIV"],
  [28, "a", "bb"],
  [3, "01", "03"],
  [0, "i", "0"],
])("list number %i in style %s is %s", (value, style, expected) => expect(formatCounter(value, style)).toBe(expected));

const buildMath = (name, text) => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
const SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>';

test.each([
  [
    "a tracked change",
    `${buildRun("Pay ")}<w:del><w:r><w:delText>55</w:delText></w:r></w:del><w:ins>${buildRun("39")}</w:ins>`,
    "Pay 39",
  ],
  [
    "the Symbol font",
    `${buildRun("5 ")}${buildRun("m", '<w:rFonts w:ascii="Symbol"/>')}${buildRun("g ")}<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>`,
    "5 μg ±",
  ],
  [
    "a power of a fraction",
    `<m:oMath><m:sSup><m:e><m:f>${buildMath("num", "a")}${buildMath("den", "b")}</m:f></m:e>${buildMath("sup", "2")}</m:sSup></m:oMath>`,
    "(a/b)^2",
  ],
  ["moved text", `<w:moveFrom>${buildRun("A")}</w:moveFrom><w:moveTo>${buildRun("B")}</w:moveTo>`, "B"],
  ["struck-out text", buildRun("55", "<w:strike/>") + buildRun("39", '<w:strike w:val="0"/>'), "39"],
  [
    "an exponent in two runs",
    buildRun("4.2 × 10") + buildRun("1", SUPERSCRIPT) + buildRun("2", SUPERSCRIPT),
    "4.2 × 10^12",
  ],
  [
    "a fraction",
    `<m:oMath><m:r><m:t>x=</m:t></m:r><m:f>${buildMath("num", "a+1")}${buildMath("den", "2")}</m:f></m:oMath>`,
    "x= (a+1)/2",
  ],
  [
    "a mixed number",
    `<m:oMath><m:r><m:t>1</m:t></m:r><m:f>${buildMath("num", "1")}${buildMath("den", "2")}</m:f></m:oMath>`,
    "1 1/2",
  ],
  [
    "a power and a root",
    `<m:oMath><m:sSup>${buildMath("e", "10")}${buildMath("sup", "-7")}</m:sSup><m:rad><m:deg/>${buildMath("e", "2")}</m:rad></m:oMath>`,
    "10^-7 √(2)",
  ],
  [
    "a checkbox control",
    `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr><w:sdtContent>${buildRun("x")}</w:sdtContent></w:sdt>${buildRun("Paid")}`,
    "[x] Paid",
  ],
  [
    "a checkbox field",
    `<w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData></w:fldChar><w:instrText>FORMCHECKBOX</w:instrText></w:r>${buildRun("Paid")}`,
    "[ ] Paid",
  ],
  [
    "a text box",
    `<w:r><mc:AlternateContent>${["Choice", "Fallback"].map((name) => `<mc:${name}><w:txbxContent>${buildParagraph("Once")}</w:txbxContent></mc:${name}>`).join("")}</mc:AlternateContent></w:r>`,
    "Once",
  ],
])("a paragraph with %s", (_, content, expected) => expect(readTexts(buildParagraph(content))).toEqual([expected]));

test("a footnote follows its paragraph, and its mark joins no number", () => {
  const reference = '<w:r><w:footnoteReference w:id="5"/></w:r>';
  const footnotes = `<w:footnote w:id="5">${buildParagraph(buildRun("Counted in May.") + reference)}</w:footnote>`;
  expect(readTexts(buildParagraph(buildRun("We had 85") + reference + buildRun(" staff.")), { footnotes })).toEqual([
    "We had 85[1] staff.",
    "Note 1: Counted in May.",
  ]);
});

test("rows keep merged cells and both header rows, and a deleted row is omitted", () => {
  const buildCell = (text, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${buildParagraph(text)}</w:tc>`;
  const [mergeStart, mergeContinuation] = ['<w:vMerge w:val="restart"/>', "<w:vMerge/>"];
  const rows = [
    buildCell("Depot", mergeStart) + buildCell("Rate", '<w:gridSpan w:val="2"/>'),
    buildCell("", mergeContinuation) + buildCell("Day") + buildCell("Night"),
    buildCell("Marlby", mergeStart) + buildCell("£46") + buildCell("£50"),
    buildCell("", mergeContinuation) + buildCell("£67") + buildCell("£70"),
    `<w:trPr><w:del/></w:trPr>${buildCell("Old") + buildCell("£1") + buildCell("£2")}`,
  ];
  expect(readTexts(`<w:tbl><w:tr>${rows.join("</w:tr><w:tr>")}</w:tr></w:tbl>`)).toEqual([
    "Depot: Marlby | Rate Day: £46 | Rate Night: £50",
    "Depot: Marlby | Rate Day: £67 | Rate Night: £70",
  ]);
});

test("a truncated document is refused", () =>
  expect(extractFile(".docx", buildZip({ "word/document.xml": `<w:document>${buildParagraph("A")}` }))).rejects.toThrow(
    "XML ends before",
  ));
