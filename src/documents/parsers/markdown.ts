import { getDefaults, Lexer, type MarkedToken, Parser, type Token, Tokenizer, type Tokens } from "marked";
import { decodeText } from "../../text/decode.ts";
import { toPlainText } from "../../text/inline.ts";
import { createTableRow } from "../../text/table-row.ts";
import { formatCodeBlock } from "../../text/verbatim.ts";
import type { Block } from "../../types.ts";
import { MAX_SEGMENT_CHARS, splitAtBoundaries } from "../segments.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { HeadingStack } from "./heading-stack.ts";
import { createListItem, createNestedPrefix, formatCheckbox, formatListNumber } from "./list-item.ts";
import { rewriteInlineMarkup } from "./markdown-inline.ts";
import type { ParsedDocument, ParserContext } from "./parser.ts";
import { readParagraphs } from "./plain-text.ts";
import { createTableBlocks, inferHeaderRowCount } from "./table-grid.ts";

const PARAGRAPH_BREAK = /\n[ \t]*\n/;
const CHUNK_CHARS = 20_000;
const STRUCTURAL_HTML = /<(table|[oud]l|h[1-6]|pre|math)[\s>]/i;
const MENU_HEADING =
  /menu|navigation|contents|links|related|see also|share|follow|categories|archives|tags|recent|popular|more/i;

type HtmlReader = (html: string, headings: HeadingStack) => Block[];

export const parsePlainText = (text: string): ParsedDocument => ({ blocks: readParagraphs([text]) });

/** Returns true if `tokens` contain links and no other text, as navigation menus do. */
function isMenu(tokens: Token[] = []): boolean {
  const inline = tokens.flatMap((token) =>
    token.type === "text" || token.type === "paragraph" ? (token.tokens ?? [token]) : [token],
  );
  const otherTokens = inline.filter(({ type }) => type !== "link" && type !== "list");
  return inline.some(({ type }) => type === "link") && !/[\p{L}\p{N}]/u.test(toPlainText(otherTokens));
}

/** Splits each line longer than MAX_SEGMENT_CHARS into paragraphs, to bound the lexer's memory. */
function* splitParagraphs(markdown: string): Generator<string, void> {
  for (const paragraph of markdown.split(PARAGRAPH_BREAK)) {
    const hasLongLine = paragraph.split("\n").some((line) => line.length > MAX_SEGMENT_CHARS);
    // A split data URL would be lexed as text, so it is removed first.
    if (hasLongLine) yield* splitAtBoundaries(paragraph.replace(/(?<=[("' ])data:[\w/+.-]+;base64,[\w+/=]+/g, "data:"));
    else yield paragraph;
  }
}

/** Yields chunks, because the lexer is slow on long input. A chunk ends outside code fences and, if it can, lists and HTML. */
function* splitChunks(markdown: string): Generator<string, void> {
  let chunk = "";
  let isFenced = false;
  for (const paragraph of splitParagraphs(markdown)) {
    const maxChars = /^([\s<]|\d+[.)] )/.test(paragraph) ? 5 * CHUNK_CHARS : CHUNK_CHARS;
    if (!isFenced && chunk.length > maxChars) {
      yield chunk;
      chunk = "";
    }
    chunk += `${paragraph}\n\n`;
    if ((paragraph.match(/^(```|~~~)/gm)?.length ?? 0) % 2 === 1) isFenced = !isFenced;
  }
  yield chunk;
}

/** Struck-out text is removed before lexing. The default rule would also drop the tildes of "5~10 or 20~30". */
class LiteralTildeTokenizer extends Tokenizer {
  override del(): undefined {}
}

class MarkdownReader {
  private readonly headings = new HeadingStack();
  private readonly isFile: boolean;
  private readonly readHtml?: HtmlReader;
  /** The previous block announces a list, so a list of links after it is content. */
  private isListIntroduced = false;

  constructor(isFile: boolean, readHtml?: HtmlReader) {
    this.isFile = isFile;
    this.readHtml = readHtml;
  }

  *readDocument(markdown: string): Generator<Block, void> {
    let noteMarks: Set<string | undefined> | undefined;
    const hasNote = (mark: string): boolean => {
      noteMarks ??= new Set(markdown.matchAll(/^[*_]{0,2}<sup>\s?(\w{1,3})\s?<\/sup>/gim).map((match) => match[1]));
      return noteMarks.has(mark);
    };
    const options = { ...getDefaults(), tokenizer: new LiteralTildeTokenizer() };
    for (const chunk of splitChunks(markdown))
      yield* this.readTokens(Lexer.lex(rewriteInlineMarkup(chunk, hasNote), options));
    if (this.isFile) yield* this.headings.takeUnusedHeading();
  }

  private *readList({ items, ordered, start }: Tokens.List, parentPrefix = ""): Generator<Block, void> {
    if (!this.isFile && !this.isListIntroduced && items.every(({ tokens }) => isMenu(tokens))) return;
    for (const [index, { tokens, task, checked }] of items.entries()) {
      const [first, ...rest] = tokens.filter(({ type }) => type !== "checkbox" && type !== "space");
      const hasText = first?.type === "text" || first?.type === "paragraph";
      const text = hasText ? toPlainText(first.tokens?.filter(({ type }) => type !== "checkbox")) : "";
      const marker = (ordered ? formatListNumber(Number(start) + index) : "") + (task ? formatCheckbox(!!checked) : "");
      const item = createListItem(parentPrefix + marker, text);
      if (text.trim()) yield { ...item, ...this.headings.path };
      for (const token of hasText || !first ? rest : [first, ...rest]) {
        this.isListIntroduced = true;
        if (token.type === "list") yield* this.readList(token as Tokens.List, createNestedPrefix(item.text));
        else yield* this.readTokens([token]);
      }
    }
  }

  private *readTokens(tokens: Token[]): Generator<Block, void> {
    const { headings, isFile, readHtml } = this;
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index] as MarkedToken;
      let isListIntroduced = false;
      if (token.type === "space") continue;
      if (token.type === "heading") {
        const text = toPlainText(token.tokens);
        if (isFile) yield* headings.takeUnusedHeading(token.depth);
        headings.pushHeading(token.depth, text);
        isListIntroduced = token.depth > 1 && !MENU_HEADING.test(text);
      } else if (token.type === "table") {
        const rows = [token.header, ...token.rows].map((row) => row.map((cell) => toPlainText(cell.tokens)));
        // Markdown has one header row, so converters write further ones, or the only one, as data rows.
        const headerRowCount = Math.max(1, inferHeaderRowCount(rows));
        yield* createTableBlocks(rows, { headerRowCount, headingPath: headings.path });
      } else if (token.type === "list") yield* this.readList(token);
      else if (token.type === "blockquote") yield* this.readTokens(token.tokens);
      else if (token.type === "code" && (isFile || token.codeBlockStyle !== "indented"))
        yield { text: formatCodeBlock(token.text, /^[\w+#-]{1,20}/.exec(token.lang ?? "")?.[0]), ...headings.path };
      else if (readHtml && (token.type === "html" ? STRUCTURAL_HTML : /<math[\s>](?=.*<\/math>)/s).test(token.raw)) {
        // A blank line ends an HTML token, so a table may extend over several tokens.
        const isOpenTable = /<table/i.test(token.raw) && !/<\/table>/i.test(token.raw);
        const end = isOpenTable ? tokens.findIndex(({ raw }, other) => other > index && /<\/table>/i.test(raw)) : index;
        yield* readHtml(Parser.parse(tokens.slice(index, Math.max(index, end) + 1)), headings);
        index = Math.max(index, end);
      } else if (isFile || !isMenu([token])) {
        const text = /^<!--[\s\S]*-->\s*$|^<(script|style)[\s>]/i.test(token.raw) ? "" : toPlainText([token]);
        if (text.trim()) yield { text, ...headings.path };
        isListIntroduced = /[:：]\s*$/.test(text);
      }
      this.isListIntroduced = isListIntroduced;
    }
  }
}

async function loadHtmlReader(): Promise<HtmlReader> {
  const [{ extractBlocks }, { parseHtmlDocument }] = await Promise.all([
    import("./dom-blocks.ts"),
    import("./html-document.ts"),
  ]);
  return (html, headings) => extractBlocks(parseHtmlDocument(html).body, { headings });
}

export async function parseMarkdown(markdown: string, isFile = false): Promise<ParsedDocument> {
  const { fields, body } = splitFrontMatter(markdown.replace(/\r\n?/g, "\n"));
  const reader = new MarkdownReader(isFile, STRUCTURAL_HTML.test(body) ? await loadHtmlReader() : undefined);
  function* generateBlocks(): Generator<Block, void> {
    for (const [key, value] of fields) yield { ...createTableRow([value], [key]), heading: "" };
    yield* reader.readDocument(body);
  }
  return { title: fields.get("title"), blocks: generateBlocks() };
}

export const parseMarkdownFile = (bytes: Uint8Array, _: string, context?: ParserContext): Promise<ParsedDocument> =>
  parseMarkdown(decodeText(bytes), context?.isFile);
