import { ExtractionError } from "../limits.ts";
import { DocxNumbering } from "./docx-numbering.ts";
import { readRuns, SKIPPED_ELEMENT } from "./docx-runs.ts";
import { DocxStyles } from "./docx-styles.ts";
import { createFlowBlocks, type FlowCell, type FlowItem, joinFlowText } from "./office-flow.ts";
import { findPartPath, getToggle, getValue, isOleFile, OfficePackage } from "./office-package.ts";
import { formatNote, formatNoteMark, isAllBold, joinRuns } from "./office-text.ts";
import type { ParsedDocument } from "./parser.ts";
import { findChild, listChildren, listDescendants, type XmlElement } from "./xml.ts";

class DocxReader {
  private readonly styles: DocxStyles;
  private readonly numbering: DocxNumbering;
  private readonly notes = new Map<string, XmlElement>();
  private readonly noteCounts = new Map<string, number>();

  constructor(archive: OfficePackage, documentPath: string) {
    const relationships = archive.listRelationships(documentPath);
    const listElements = (type: string, ...names: string[]): XmlElement[] =>
      archive.listElements(findPartPath(relationships, type) ?? `word/${type}.xml`, ...names);
    this.styles = new DocxStyles(listElements("styles", "style"));
    this.numbering = new DocxNumbering(listElements("numbering", "num", "abstractNum"), this.styles);
    for (const note of [...listElements("footnotes", "footnote"), ...listElements("endnotes", "endnote")])
      this.notes.set(`${note.name}Reference ${note.attributes.id}`, note);
  }

  *readItems(elements: Iterable<XmlElement>): Generator<FlowItem, void> {
    for (const element of elements) {
      if (element.name === "p") yield* this.readParagraph(element);
      else if (element.name === "tbl") yield { rows: this.readTable(element) };
      else if (!SKIPPED_ELEMENT.test(element.name)) yield* this.readItems(listChildren(element));
    }
  }

  private *readParagraph(paragraph: XmlElement): Generator<FlowItem, void> {
    const anchoredItems: FlowItem[] = [];
    const runs = readRuns(paragraph, this.styles, (anchor) => this.readAnchor(anchor, anchoredItems));
    const isCode = this.styles.isCode(paragraph);
    const text = isCode ? runs.map((run) => (run.isOmitted ? "" : run.text)).join("") : joinRuns(runs);
    const mark = findChild(paragraph, "pPr", "rPr");
    if (!text && (findChild(mark, "del") ?? findChild(mark, "moveFrom"))) return;
    const { level, number } = this.numbering.numberParagraph(paragraph) ?? {};
    yield {
      text: number && text ? `${number} ${text}` : text,
      headingLevel: this.styles.getHeadingLevel(paragraph),
      listLevel: level,
      isBold: isAllBold(runs),
      isCode,
    };
    yield* anchoredItems;
  }

  /** Appends the content of a text box or note to `items`. Returns the mark of a note. */
  private readAnchor(anchor: XmlElement, items: FlowItem[]): string {
    const { name, attributes } = anchor;
    if (name === "txbxContent") items.push(...this.readItems(listChildren(anchor)));
    const key = `${name} ${attributes.id}`;
    const note = this.notes.get(key);
    // A note is read once, so that one that refers to itself ends.
    if (!this.notes.delete(key)) return "";
    const noteCount = (this.noteCounts.get(name) ?? 0) + 1;
    this.noteCounts.set(name, noteCount);
    items.push({ text: formatNote(noteCount, joinFlowText([...this.readItems(listChildren(note))])), isNote: true });
    return formatNoteMark(noteCount);
  }

  private readTable(table: XmlElement): FlowCell[][] {
    const rows = listDescendants(table, "tr").filter((row) => !findChild(row, "trPr", "del"));
    let cellsAbove = new Map<number, FlowCell>();
    return rows.map((row, rowIndex) => {
      const isHeader =
        getToggle(findChild(row, "trPr"), "tblHeader") || (rowIndex === 0 && this.styles.hasStyledFirstRow(table));
      let column = Number(getValue(row, "trPr", "gridBefore") ?? 0);
      const cells: FlowCell[] = column > 0 ? [{ items: [], columnSpan: column }] : [];
      const cellsByColumn = new Map<number, FlowCell>();
      for (const element of listDescendants(row, "tc")) {
        const columnSpan = Number(getValue(element, "tcPr", "gridSpan") ?? 1);
        const continuesMerge = (name: string): boolean =>
          findChild(element, "tcPr", name) !== undefined && getValue(element, "tcPr", name) !== "restart";
        const [cellAbove, previousCell] = [cellsAbove.get(column), cells.at(-1)];
        if (cellAbove && continuesMerge("vMerge")) {
          cellAbove.rowSpan = (cellAbove.rowSpan ?? 1) + 1;
          cellsByColumn.set(column, cellAbove);
        } else if (previousCell && continuesMerge("hMerge")) {
          previousCell.columnSpan = (previousCell.columnSpan ?? 1) + columnSpan;
        } else {
          const cell = { items: [...this.readItems(listChildren(element))], columnSpan, isHeader };
          cells.push(cell);
          cellsByColumn.set(column, cell);
        }
        column += columnSpan;
      }
      cellsAbove = cellsByColumn;
      return cells;
    });
  }
}

export function parseDocx(bytes: Uint8Array): ParsedDocument {
  if (isOleFile(bytes)) throw new ExtractionError({ code: "encrypted_or_legacy_word" });
  const archive = new OfficePackage(bytes);
  const path = archive.findMainPart("word/document.xml");
  const elements = archive.streamPart(path, "p", "tbl", "AlternateContent");
  return { blocks: createFlowBlocks(new DocxReader(archive, path).readItems(elements)) };
}
