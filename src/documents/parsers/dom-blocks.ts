import { formatCodeBlock } from "../../text/verbatim.ts";
import type { Block, Locator } from "../../types.ts";
import { getTagName, InlineReader, isBlockTag, readCodeText, TEXT_NODE } from "./dom-inline.ts";
import { isDataTable, readTableGrid } from "./dom-table.ts";
import { HeadingStack } from "./heading-stack.ts";
import { createListItem, createNestedPrefix, formatListNumber } from "./list-item.ts";
import { createTableBlocks } from "./table-grid.ts";

export interface DomOptions {
  /** Selects the block elements whose own text is read. Their descendants are tested separately. */
  isIncluded?(element: Element): boolean;
  /** Continues the heading path of an enclosing document. */
  headings?: HeadingStack;
  /** Reads headings and captions as text. */
  isFlat?: boolean;
  /** The locator of the text from each element ID onwards. */
  locatorsById?: Map<string, Locator>;
}

const MAX_HEADING_CHARS = 120;
/** Deeper than any heading, for captions and summaries. */
const LABEL_LEVEL = 7;
const HEADING_SCOPE_TAGS = /^(aside|details|figure|fieldset|nav|blockquote)$/;

interface ListItemState {
  /** The number and parent label, until the item's first block takes them. */
  prefix: string;
  nestedPrefix?: string;
}

class BlockReader {
  private readonly blocks: Block[] = [];
  private readonly options: DomOptions;
  private readonly inlineReader: InlineReader;
  private readonly headings: HeadingStack;
  private text = "";
  private isIncluded = true;
  private locator?: Locator;
  private listItem?: ListItemState;

  constructor(inlineReader: InlineReader, options: DomOptions = {}) {
    this.inlineReader = inlineReader;
    this.options = options;
    this.headings = options.headings ?? new HeadingStack();
  }

  readRoot(root: Element): Block[] {
    this.isIncluded = this.options.isIncluded?.(root) ?? true;
    this.visitChildren(root);
    this.flushText();
    if (!this.options.headings) this.addUnusedHeading(this.headings.takeUnusedHeading());
    return this.blocks;
  }

  /** A selection has headings of omitted sections, so only a whole document keeps headings without text. */
  private addUnusedHeading(blocks: Block[] = []): void {
    if (this.options.isIncluded) return;
    for (const block of blocks) this.blocks.push({ kind: "paragraph", ...block, ...this.locator });
  }

  private flushText(): void {
    const { listItem } = this;
    const text = this.text.trim();
    this.text = "";
    if (!text || !this.isIncluded) return;
    const prefix = listItem && !text.startsWith("```") ? listItem.prefix : "";
    const content = listItem ? createListItem(prefix, text) : { kind: "paragraph" as const, text };
    this.blocks.push({ ...content, ...this.headings.path, ...this.locator });
    if (!listItem) return;
    listItem.nestedPrefix ??= createNestedPrefix(content.text);
    listItem.prefix = "";
  }

  /** Returns the text of a cell or heading as one line, except for code blocks. */
  private readText(element: Element): string {
    const { firstChild } = element;
    if (firstChild?.nodeType === TEXT_NODE && !firstChild.nextSibling) return firstChild.textContent?.trim() ?? "";
    return new BlockReader(this.inlineReader, { isFlat: true }).readRoot(element).reduce((text, block) => {
      if (!text) return block.text;
      if (block.text.startsWith("```") || text.endsWith("```")) return `${text}\n${block.text}`;
      return text + (block.kind === "paragraph" || /[.:;,]$/.test(text) ? " " : "; ") + block.text;
    }, "");
  }

  private readHeading(element: Element, level: number): void {
    if (!this.isIncluded) return;
    const text = this.readText(element)
      .replace(/\s+/g, " ")
      .replace(/\s*(\[edit\]|¶| #)$/, "");
    if (text.length > MAX_HEADING_CHARS) this.text = text;
    if (!text || this.text) return;
    this.addUnusedHeading(this.headings.takeUnusedHeading(level));
    this.headings.pushHeading(level, (this.listItem?.prefix ?? "") + text);
    if (this.listItem) this.listItem.prefix = "";
  }

  private readTable(table: Element): void {
    if (!this.isIncluded) return;
    const closeScope = this.headings.openScope();
    const caption = [...table.children].find((child) => getTagName(child) === "caption");
    if (caption && this.options.isFlat) this.visitChildren(caption);
    else if (caption) this.readHeading(caption, LABEL_LEVEL + 1);
    this.flushText();
    const grid = readTableGrid(table, (cell) => this.readText(cell));
    const options = { headingPath: this.headings.path, prefersHeader: true, getLocator: () => this.locator ?? {} };
    for (const block of createTableBlocks(grid, options)) this.blocks.push(block);
    this.addUnusedHeading(closeScope());
  }

  private readList(list: Element, name: string): void {
    const parentItem = this.listItem;
    const parentPrefix = parentItem?.nestedPrefix ?? parentItem?.prefix ?? "";
    const parseInteger = (element: Element, attribute: string): number | undefined =>
      /^-?\d+$/.test(element.getAttribute(attribute) ?? "") ? Number(element.getAttribute(attribute)) : undefined;
    const step = list.hasAttribute("reversed") ? -1 : 1;
    let number = (parseInteger(list, "start") ?? (step < 0 ? list.children.length : 1)) - step;
    let term = "";
    for (const child of list.childNodes) {
      const childName = getTagName(child);
      if (childName === "li") {
        number = parseInteger(child as Element, "value") ?? number + step;
        const marker = name === "ol" ? formatListNumber(number, list.getAttribute("type") ?? undefined) : "";
        this.listItem = { prefix: parentPrefix + marker };
      } else if (childName === "dt") {
        term = createNestedPrefix(this.readText(child as Element));
        if (term && getTagName((child as Element).nextElementSibling ?? child) === "dd") continue;
      } else if (childName === "dd") this.listItem = { prefix: term };
      this.visitNode(child);
      if (isBlockTag(childName) && childName !== "li") this.listItem = parentItem;
    }
    this.flushText();
    this.listItem = parentItem;
  }

  private readBlock(element: Element, name: string): void {
    const level = name === "summary" ? LABEL_LEVEL : Number(/^h([1-6])$/.exec(name)?.[1]);
    if (level && !this.options.isFlat) this.readHeading(element, level);
    else if (/^[oud]l$/.test(name)) this.readList(element, name);
    else if (name === "table" && isDataTable(element)) this.readTable(element);
    else if (name === "pre") {
      const className = `${element.className} ${element.firstElementChild?.className}`;
      const language = /\blang(?:uage)?-([\w+#]{1,20})/.exec(className)?.[1];
      this.text = formatCodeBlock(readCodeText(element).replace(/^\n/, "").trimEnd(), language);
    } else this.visitChildren(element);
  }

  private visitChildren(node: Node): void {
    for (let child = node.firstChild; child; child = child.nextSibling) this.visitNode(child);
  }

  private visitNode(node: Node): void {
    if (node.nodeType === TEXT_NODE) this.text += node.textContent;
    const name = getTagName(node);
    if (!name) return;
    const element = node as Element;
    const locator = this.options.locatorsById?.get(element.getAttribute("id") ?? "");
    if (locator) {
      this.flushText();
      this.locator = locator;
    }
    const replacement = this.inlineReader.readElement(element, name, this.text);
    if (replacement !== undefined) this.text += replacement;
    else if (!isBlockTag(name)) this.visitChildren(element);
    else {
      this.flushText();
      const wasIncluded = this.isIncluded;
      const closeScope = HEADING_SCOPE_TAGS.test(name) ? this.headings.openScope() : undefined;
      this.isIncluded = this.options.isIncluded?.(element) ?? true;
      this.readBlock(element, name);
      this.flushText();
      this.addUnusedHeading(closeScope?.());
      this.isIncluded = wasIncluded;
    }
  }
}

/** Returns the paragraphs, list items and table rows of `root` in document order, with their heading paths. */
export const extractBlocks = (root: Element, options?: DomOptions): Block[] =>
  new BlockReader(new InlineReader(root), options).readRoot(root);
