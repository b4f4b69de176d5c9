import escapeXml from "escape-html";
import { strToU8, zipSync } from "fflate";
import { extractPage } from "../../src/documents/extract.ts";
import { findFormatByExtension } from "../../src/documents/formats.ts";

export const buildZip = (parts) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])), { level: 1 }),
  );

/** `targets` are pairs of a type and a path. Their IDs are r0, r1 and so on. */
export const buildRelationships = (targets) =>
  `<Relationships>${targets.map(([type, path], index) => `<Relationship Id="r${index}" Type="http://example.org/${type}" Target="${path}"/>`).join("")}</Relationships>`;

/** A value is an inline string, a number, or `{ xml }` with a cell's attributes and content. `null` is no cell. */
export function buildSheetData(rows) {
  const buildCell = (value, reference) => {
    if (value === null) return "";
    if (typeof value === "number") return `<c r="${reference}"><v>${value}</v></c>`;
    if (value.xml) return `<c r="${reference}" ${value.xml}</c>`;
    return `<c r="${reference}" t="inlineStr"><is><t>${escapeXml(value)}</t></is></c>`;
  };
  const buildRow = (row, index) =>
    `<row r="${index + 1}">${row.map((value, column) => buildCell(value, String.fromCharCode(65 + column) + (index + 1))).join("")}</row>`;
  return `<sheetData>${rows.map(buildRow).join("")}</sheetData>`;
}

/** `sheets` maps names to worksheet content. */
export function buildXlsx(sheets, { styles = "", sharedStrings = "", properties = "" } = {}) {
  const entries = Object.entries(sheets);
  return buildZip({
    "xl/workbook.xml": `<workbook>${properties}<sheets>${entries.map(([name], index) => `<sheet name="${name}" r:id="r${index}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": buildRelationships([
      ...entries.map((_, index) => ["worksheet", `worksheets/${index}.xml`]),
      ["styles", "/xl/styles.xml"],
      ["sharedStrings", "strings.xml"],
    ]),
    "xl/styles.xml": `<styleSheet>${styles}</styleSheet>`,
    "xl/strings.xml": `<sst>${sharedStrings}</sst>`,
    ...Object.fromEntries(
      entries.map(([, xml], index) => [`xl/worksheets/${index}.xml`, `<worksheet>${xml}</worksheet>`]),
    ),
  });
}

export const extractFile = (extension, content) =>
  extractPage({
    url: "file:///a",
    title: "a",
    content: Buffer.from(content),
    contentType: findFormatByExtension(extension).mediaType,
    isFile: true,
  });

export const extractLines = async (extension, content) =>
  (await extractFile(extension, content)).blocks.flatMap(({ text }) => text.split("\n"));
