import { posix } from "node:path";
import { ExtractionError } from "../limits.ts";
import { formatCheckbox } from "./list-item.ts";
import { type OdtListCounter, OdtStyles } from "./odt-styles.ts";
import { createFlowBlocks, type FlowCell, type FlowItem, joinFlowText } from "./office-flow.ts";
import { groupOperand } from "./office-math.ts";
import { isTrue, OfficePackage } from "./office-package.ts";
import { formatNote, formatNoteMark, isAllBold, joinRuns, type TextRun, type TextStyle } from "./office-text.ts";
import type { ParsedDocument } from "./parser.ts";
import { findChild, getText, listChildren, listDescendants, type XmlElement } from "./xml.ts";

const STYLE_ELEMENTS = ["style", "list-style", "outline-style"];
/** Tracked deletions, comments, image data and descriptions, phonetic guides and stored list numbers. */
const SKIPPED_ELEMENTS = ["tracked-changes", "annotation", "image", "desc", "title", "ruby-text", "number"];
/** Empty cells and rows may be repeated to the edge of the page. */
const MAX_REPEAT_COUNT = 100;

interface ListContext {
  counter: OdtListCounter;
  styleName?: string;
  level: number;
  /** The number of the current item, until its first paragraph takes it. */
  pendingNumber?: string;
}

const repeatElement = <Value>(value: Value, count = "1"): Value[] =>
  Array.from({ length: Math.min(Number(count), MAX_REPEAT_COUNT) }, () => value);

function formatMathMl(element: XmlElement | undefined): string {
  const parts = listChildren(element).map(formatMathMl);
  const [first, second, third] = parts.map(groupOperand);
  const name = element?.name;
  if (name === "mfrac") return ` ${first}/${second} `;
  if (name === "msup" || name === "msub") return `${first}${name === "msup" ? "^" : "_"}${second} `;
  if (name === "msubsup" || name === "munderover") return `${first}_${second}^${third} `;
  if (name === "mroot") return `${first}^(1/${second})`;
  const text = parts.length > 0 ? parts.join("") : getText(element).trim();
  return name === "msqrt" ? `√(${text})` : text;
}

class OdtReader {
  private readonly archive: OfficePackage;
  private readonly styles = new OdtStyles();
  /** The counter of each list by its ID, and of the latest list of each style. */
  private readonly counters = new Map<string, OdtListCounter>();
  private readonly checkboxes = new Map<string | undefined, boolean>();

  constructor(archive: OfficePackage) {
    this.archive = archive;
  }

  *readItems(elements: Iterable<XmlElement>, list?: ListContext): Generator<FlowItem, void> {
    for (const element of elements) {
      const { name, attributes } = element;
      if (name === "p" || name === "h") yield* this.readParagraph(element, list);
      else if (name === "list") yield* this.readList(element, list);
      else if (name === "table") yield { rows: this.readRows(element, false) };
      else if (STYLE_ELEMENTS.includes(name)) this.styles.addStyle(element);
      else if (name === "checkbox") this.checkboxes.set(attributes.id, attributes["current-state"] === "checked");
      else if (!SKIPPED_ELEMENTS.includes(name)) yield* this.readItems(listChildren(element), list);
    }
  }

  private *readList(list: XmlElement, parent?: ListContext): Generator<FlowItem, void> {
    const {
      id,
      "style-name": styleName = "",
      "continue-list": continuedId,
      "continue-numbering": isContinued,
    } = list.attributes;
    const continuedKey = continuedId ? `id ${continuedId}` : isTrue(isContinued) ? `style ${styleName}` : "";
    const inheritedCounter = !styleName || styleName === parent?.styleName ? parent?.counter : undefined;
    const counter = inheritedCounter ?? this.counters.get(continuedKey) ?? this.styles.createCounter(styleName);
    this.counters.set(`id ${id}`, counter).set(`style ${styleName}`, counter);
    const level = (parent?.level ?? 0) + 1;
    for (const item of listChildren(list)) {
      const children = listChildren(item);
      // An item that only wraps a deeper list has no number of its own.
      const isNumbered = item.name === "list-item" && children[0]?.name !== "list";
      const pendingNumber = isNumbered ? counter.numberItem(level, item.attributes["start-value"]) : undefined;
      yield* this.readItems(children, { counter, styleName: styleName || parent?.styleName, level, pendingNumber });
    }
  }

  private readRows(parent: XmlElement, isHeader: boolean): FlowCell[][] {
    return listChildren(parent).flatMap((row) => {
      if (row.name !== "table-row") return this.readRows(row, isHeader || row.name === "table-header-rows");
      const cells = listChildren(row, "table-cell").flatMap((element) => {
        const { attributes } = element;
        const cell = {
          items: [...this.readItems(listChildren(element))],
          columnSpan: Number(attributes["number-columns-spanned"] ?? 1),
          rowSpan: Number(attributes["number-rows-spanned"] ?? 1),
          isHeader,
        };
        return repeatElement(cell, attributes["number-columns-repeated"]);
      });
      return repeatElement(cells, row.attributes["number-rows-repeated"]);
    });
  }

  /** A formula is an embedded MathML document, annotated with its text in linear form. */
  private readFormula(object: XmlElement): string {
    const path = posix.join(object.attributes.href ?? "", "content.xml");
    const [math] = object.attributes.href ? this.archive.listElements(path, "math") : listChildren(object, "math");
    const [annotation] = listDescendants(math, "annotation");
    return annotation ? getText(annotation) : formatMathMl(math);
  }

  private *readParagraph(paragraph: XmlElement, list?: ListContext): Generator<FlowItem, void> {
    const runs: TextRun[] = [];
    const anchoredItems: FlowItem[] = [];
    const visitChildren = (parent: XmlElement, style: TextStyle): void => {
      for (const node of parent.children) {
        if (typeof node === "string") runs.push({ text: node, ...style });
        else if (/^(s|tab|line-break)$/.test(node.name)) runs.push({ text: " " });
        else if (node.name === "object") runs.push({ text: this.readFormula(node), ...style });
        else if (node.name === "text-box") anchoredItems.push(...this.readItems(listChildren(node)));
        else if (node.name === "control") {
          const isChecked = this.checkboxes.get(node.attributes.control);
          if (isChecked !== undefined) runs.push({ text: formatCheckbox(isChecked) });
        } else if (node.name === "note") {
          const text = joinFlowText([...this.readItems(listChildren(findChild(node, "note-body")))]);
          const mark = getText(findChild(node, "note-citation"));
          runs.push({ text: formatNoteMark(mark) });
          anchoredItems.push({ text: formatNote(mark, text), isNote: true });
        } else if (!SKIPPED_ELEMENTS.includes(node.name))
          visitChildren(node, { ...style, ...this.styles.getTextStyle("text", node.attributes["style-name"]) });
      }
    };
    const { attributes } = paragraph;
    visitChildren(paragraph, this.styles.getTextStyle("paragraph", attributes["style-name"]));
    const headingLevel = paragraph.name === "h" ? Number(attributes["outline-level"] ?? 1) : undefined;
    let number = list?.pendingNumber;
    if (list) list.pendingNumber = undefined;
    else if (headingLevel && !isTrue(attributes["is-list-header"]))
      number = this.counters
        .getOrInsertComputed("outline", () => this.styles.createCounter())
        .numberItem(headingLevel, attributes["start-value"]);
    const text = joinRuns(runs);
    yield {
      text: number && text ? `${number} ${text}` : text,
      headingLevel,
      listLevel: list && list.level - 1,
      isBold: isAllBold(runs),
    };
    yield* anchoredItems;
  }
}

function* streamContent(archive: OfficePackage): Generator<XmlElement, void> {
  yield* archive.listElements("styles.xml", ...STYLE_ELEMENTS);
  yield* archive.streamPart(
    "content.xml",
    "p",
    "h",
    "list",
    "table",
    "checkbox",
    ...STYLE_ELEMENTS,
    ...SKIPPED_ELEMENTS,
  );
}

export function parseOdt(bytes: Uint8Array): ParsedDocument {
  const archive = new OfficePackage(bytes);
  if (archive.listElements("META-INF/manifest.xml", "encryption-data").length > 0)
    throw new ExtractionError({ code: "encrypted" });
  return { blocks: createFlowBlocks(new OdtReader(archive).readItems(streamContent(archive))) };
}
