import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parsePptx } from "../../../../src/documents/parsers/pptx.ts";
import { buildRelationships, buildZip } from "../../../support/office-files.ts";

const buildParagraph = (text, properties = "") => `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;
const buildShape = (paragraphs, type = "body") =>
  `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr><p:txBody>${paragraphs}</p:txBody></p:sp>`;

function readSlides(slides, order = slides.map((_, index) => index), parts = {}) {
  const bytes = buildZip({
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${order.map((index) => `<p:sldId r:id="r${index}" id="9"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": buildRelationships(slides.map((_, index) => ["slide", `slides/${index}.xml`])),
    ...Object.fromEntries(slides.map((xml, index) => [`ppt/slides/${index}.xml`, `<p:sld>${xml}</p:sld>`])),
    ...parts,
  });
  return [...parsePptx(bytes).blocks];
}

test("slides are numbered in the order of the presentation, not of their file names", async () => {
  const indexes = [...Array(12).keys()];
  await fc.assert(
    fc.property(fc.shuffledSubarray(indexes), (order) => {
      const blocks = readSlides(
        indexes.map((index) => buildShape(buildParagraph(`Text ${index}`))),
        order,
      );
      expect(blocks).toMatchObject(order.map((index, position) => ({ text: `Text ${index}`, slide: position + 1 })));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("a slide keeps its title, numbered list, table, chart and notes, and drops its slide number", () => {
  const buildCell = (text, attributes = "") =>
    `<a:tc ${attributes}><a:txBody>${buildParagraph(text)}</a:txBody></a:tc>`;
  const rows = [
    buildCell("Port") + buildCell("Ship"),
    buildCell("Hull", 'rowSpan="2"') + buildCell("Tern"),
    buildCell("", 'vMerge="1"') + buildCell("Skua"),
  ];
  const numbering = '<a:pPr><a:buAutoNum type="alphaLcParenR"/></a:pPr>';
  const slide = [
    `<p:grpSp>${buildShape(buildParagraph("Load", numbering) + buildParagraph("Sail", numbering))}</p:grpSp>`,
    buildShape(
      '<a:p><a:r><a:rPr strike="sngStrike"/><a:t>55</a:t></a:r><a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>3</a:t></a:r></a:p>',
    ),
    buildShape(buildParagraph("Fleet"), "title"),
    buildShape(buildParagraph("1"), "sldNum"),
    `<a:tbl><a:tblPr firstRow="1"/><a:tr>${rows.join("</a:tr><a:tr>")}</a:tr></a:tbl><c:chart r:id="r1"/>`,
  ].join("");
  const buildPoint = (value) => `<c:pt idx="0"><c:v>${value}</c:v></c:pt>`;
  const blocks = readSlides([slide], [0], {
    "ppt/slides/_rels/0.xml.rels": buildRelationships([
      ["notesSlide", "../notes.xml"],
      ["chart", "../chart.xml"],
    ]),
    "ppt/notes.xml": `<p:notes>${buildShape(buildParagraph("Mention the refit."))}</p:notes>`,
    "ppt/chart.xml": `<c:chart><c:ser><c:tx>${buildPoint("Share")}</c:tx><c:cat>${buildPoint("Tern")}</c:cat><c:val><c:formatCode>0%</c:formatCode>${buildPoint(0.4)}</c:val></c:ser></c:chart>`,
  });
  const expectedTexts = [
    "Fleet",
    "a) Load",
    "b) Sail",
    "10^3",
    "Port: Hull | Ship: Tern",
    "Port: Hull | Ship: Skua",
    "Tern | Share: 40%",
    "Speaker notes: Mention the refit.",
  ];
  expect(blocks).toMatchObject(expectedTexts.map((text) => ({ text, heading: "Fleet", slide: 1 })));
});
