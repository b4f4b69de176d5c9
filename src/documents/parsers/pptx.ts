import { format } from "numfmt";
import type { Block } from "../../types.ts";
import { HeadingStack } from "./heading-stack.ts";
import { createFlowBlocks, type FlowCell, type FlowItem, type FlowParagraph, joinFlowText } from "./office-flow.ts";
import { formatEquation } from "./office-math.ts";
import { findPartPath, isTrue, OfficePackage, type Relationship, rejectOleFile } from "./office-package.ts";
import { formatCounter, getScriptOfOffset, isAllBold, joinRuns, type TextRun } from "./office-text.ts";
import type { ParsedDocument } from "./parser.ts";
import { findChild, getText, listChildren, listDescendants, type XmlElement } from "./xml.ts";

function readRun(run: XmlElement): TextRun {
  if (run.name === "br") return { text: " " };
  if (run.name.startsWith("oMath")) return { text: formatEquation(run) };
  const { b, strike = "noStrike", baseline = "0" } = findChild(run, "rPr")?.attributes ?? {};
  return {
    text: getText(findChild(run, "t")),
    isBold: isTrue(b),
    isOmitted: strike !== "noStrike",
    script: getScriptOfOffset(Number.parseFloat(baseline)),
  };
}

/** `scheme` is a name such as "arabicPeriod" or "romanLcParenBoth". */
function formatAutoNumber(value: number, scheme: string): string {
  const letter = scheme.startsWith("alpha") ? "a" : scheme.startsWith("roman") ? "i" : "1";
  const number = formatCounter(value, scheme.includes("Uc") ? letter.toUpperCase() : letter);
  return scheme.endsWith("ParenBoth") ? `(${number})` : `${number}${scheme.endsWith("ParenR") ? ")" : "."}`;
}

function readParagraphs(container: XmlElement | undefined): FlowParagraph[] {
  let itemCounts: number[] = [];
  const paragraphs = listDescendants(container, "p");
  const getLevel = (paragraph: XmlElement): number =>
    Math.min(8, Number(findChild(paragraph, "pPr")?.attributes.lvl) || 0);
  const isOutline = paragraphs.some(getLevel);
  return paragraphs.flatMap((paragraph) => {
    const runs = listDescendants(paragraph, "r", "fld", "br", "oMath", "oMathPara").map(readRun);
    if (!runs.some((run) => run.text.trim())) return [];
    const level = getLevel(paragraph);
    const numbering = findChild(paragraph, "pPr", "buAutoNum")?.attributes;
    const itemCount = itemCounts[level] ?? 0;
    itemCounts = itemCounts.slice(0, level);
    itemCounts[level] = numbering ? itemCount + 1 : 0;
    const text = joinRuns(runs);
    const number = numbering && formatAutoNumber(Number(numbering.startAt ?? 1) + itemCount, numbering.type ?? "");
    return {
      text: number && text ? `${number} ${text}` : text,
      listLevel: number || isOutline ? level : undefined,
      isBold: isAllBold(runs),
    };
  });
}

function readTable(table: XmlElement): FlowItem {
  const hasHeader = isTrue(findChild(table, "tblPr")?.attributes.firstRow);
  const rows = listChildren(table, "tr").map((row, rowIndex) =>
    listChildren(row, "tc")
      .filter(({ attributes }) => !isTrue(attributes.hMerge) && !isTrue(attributes.vMerge))
      .map((cell) => ({
        items: readParagraphs(cell),
        columnSpan: Number(cell.attributes.gridSpan ?? 1),
        rowSpan: Number(cell.attributes.rowSpan ?? 1),
        isHeader: hasHeader && rowIndex === 0,
      })),
  );
  return { rows };
}

/** Maps the index of each point of a chart's cached data to its displayed value. */
function readChartPoints(series: XmlElement | undefined, ...names: string[]): Map<string | undefined, string> {
  const [data] = listDescendants(series, ...names);
  const pattern = getText(listDescendants(data, "formatCode")[0]);
  const points = new Map<string | undefined, string>();
  for (const point of listDescendants(data, "pt")) {
    const value = getText(findChild(point, "v"));
    const isFormatted = pattern && pattern !== "General" && Number.isFinite(Number(value));
    points.getOrInsert(point.attributes.idx, isFormatted ? format(pattern, Number(value), { throws: false }) : value);
  }
  return points;
}

/** Returns the title, and a table of categories and values per series. */
function readChart(chart: XmlElement): FlowItem[] {
  const createCell = (text = "", isHeader = false): FlowCell => ({ items: [{ text }], isHeader });
  const tables = listDescendants(chart, "ser").map((series) => {
    const name = getText(listDescendants(findChild(series, "tx"), "v")[0]);
    const categories = readChartPoints(series, "cat", "xVal");
    const rows = [...readChartPoints(series, "val", "yVal")].map(([index, value]) => [
      createCell(categories.get(index)),
      createCell(value),
    ]);
    return { rows: [[createCell("", true), createCell(name || "Value", true)], ...rows] };
  });
  return [...readParagraphs(findChild(chart, "title")), ...tables];
}

const getPlaceholderType = (shape: XmlElement): string =>
  findChild(shape, "nvSpPr", "nvPr", "ph")?.attributes.type ?? "";

const listShapes = (archive: OfficePackage, path: string | undefined): XmlElement[] =>
  archive
    .listElements(path, "sp", "tbl", "chart", "relIds", "Fallback")
    .filter((shape) => shape.name !== "Fallback" && !/^(sldNum|dt|ftr|hdr|sldImg)$/.test(getPlaceholderType(shape)));

const findTargetPath = (relationships: Relationship[], id: string | undefined): string | undefined =>
  relationships.find((relationship) => relationship.id === id)?.path;

function* readSlide(archive: OfficePackage, path: string): Generator<Block, void> {
  const relationships = archive.listRelationships(path);
  const readShape = (shape: XmlElement): FlowItem[] => {
    const { name, attributes } = shape;
    if (name === "tbl") return [readTable(shape)];
    if (name === "chart")
      return archive.listElements(findTargetPath(relationships, attributes.id), "chart").flatMap(readChart);
    // The text of a SmartArt diagram is in its data part.
    if (name === "relIds")
      return archive.listElements(findTargetPath(relationships, attributes.dm), "pt").flatMap(readParagraphs);
    return readParagraphs(shape);
  };
  const shapes = listShapes(archive, path);
  const titleShape = shapes.find((shape) => /^(title|ctrTitle)$/.test(getPlaceholderType(shape)));
  const title = joinFlowText(readParagraphs(titleShape));
  const notes = joinFlowText(listShapes(archive, findPartPath(relationships, "notesSlide")).flatMap(readParagraphs));
  const headings = new HeadingStack();
  headings.pushHeading(1, title);
  // A slide's title often states its claim, so it is quotable text as well as the heading.
  const items = [{ text: title }, ...shapes.filter((shape) => shape !== titleShape).flatMap(readShape)];
  yield* createFlowBlocks([...items, { text: notes && `Speaker notes: ${notes}` }], headings);
}

function* readSlides(archive: OfficePackage): Generator<Block, void> {
  const presentationPath = archive.findMainPart("ppt/presentation.xml");
  const relationships = archive.listRelationships(presentationPath);
  // Sections have lists of the same name, after the list that orders the slides.
  const [slideList] = archive.streamPart(presentationPath, "sldIdLst");
  for (const [index, { attributes }] of listChildren(slideList).entries()) {
    const path = findTargetPath(relationships, attributes.id);
    if (!path || !archive.hasEntry(path)) throw new Error(`slide ${index + 1} is missing`);
    for (const block of readSlide(archive, path)) yield { ...block, slide: index + 1 };
  }
}

export function parsePptx(bytes: Uint8Array): ParsedDocument {
  rejectOleFile(bytes, ".ppt");
  return { blocks: readSlides(new OfficePackage(bytes)) };
}
