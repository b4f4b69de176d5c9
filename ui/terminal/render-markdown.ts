import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import stringWidth from "string-width";
import { frontEnd } from "../../graph/index.ts";
import { theme } from "./theme.ts";
import { wrapText } from "./wrap-text.ts";

const MAX_WIDTH = 100;
const MIN_COLUMN_WIDTH = 10;

const FORMULA_PATTERN =
  /^(?:\\\((?:[^\\`]|\\[^()`])+\\\)|\\\[(?:[^\\`]|\\[^[\]`])+\\\]|(\$\$?)(?!\$)(?:[^\\`$]|\\[^`])+\1(?!\d))/;

/** Escaped prose also has `\[` and `$`, but no unescaped backslash, asterisk or underscore at a word boundary. */
const isFormula = (raw: string): boolean => /[\\*~]|\b_|_\b/.test(raw.replace(/\\[\\`*[\]<>|~&_]/g, "x"));

/** A formula is one token, so that the lexer keeps its backslashes and asterisks. */
const parser = new Marked({
  extensions: [
    {
      name: "formula",
      level: "inline",
      start: (source) => source.search(/\$/),
      tokenizer(source) {
        const raw = FORMULA_PATTERN.exec(source)?.[0];
        return raw && isFormula(raw) ? { type: "codespan", raw, text: raw } : undefined;
      },
    },
  ],
});

function renderInline(tokens: Token[] = []): string {
  return (tokens as MarkedToken[])
    .map((token) => {
      if (token.type === "codespan") return token.text;
      if (token.type === "link") return theme.link(renderInline(token.tokens), token.href);
      if (token.type === "strong") return theme.bold(renderInline(token.tokens));
      if (token.type === "em") return theme.dim(renderInline(token.tokens));
      if ("tokens" in token && token.tokens) return renderInline(token.tokens);
      return "text" in token
        ? token.text.replace(/(\[\d+\])+†?/g, (markers) =>
            (markers.endsWith("†") ? theme.warning : theme.accent)(markers),
          )
        : "";
    })
    .join("");
}

function renderTable({ header, rows }: Tokens.Table, width: number): string {
  const [headerCells = [], ...body] = [header, ...rows].map((row) => row.map(({ tokens }) => renderInline(tokens)));
  const availableWidth = width - 3 * (headerCells.length - 1);
  // Below `MIN_COLUMN_WIDTH`, each row is rendered as "header: cell" lines.
  if (availableWidth / headerCells.length < MIN_COLUMN_WIDTH)
    return body
      .map((row) =>
        row
          .map((cell, index) => wrapText(`${theme.dim(`${headerCells[index]}:`)} ${cell}`, width).join("\n"))
          .join("\n"),
      )
      .join("\n\n");
  const widths = headerCells.map((_, index) =>
    Math.max(...[headerCells, ...body].map((row) => stringWidth(row[index] ?? ""))),
  );
  while (widths.reduce((sum, columnWidth) => sum + columnWidth, 0) > availableWidth)
    widths[widths.indexOf(Math.max(...widths))] = Math.max(...widths) - 1;
  const renderRow = (row: string[]): string[] => {
    const cells = row.map((cell, index) => wrapText(cell, widths[index] ?? 0));
    const padCell = (text: string, index: number): string =>
      text + " ".repeat(Math.max(0, (widths[index] ?? 0) - stringWidth(text)));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, lineIndex) =>
      cells
        .map((cell, index) => padCell(cell[lineIndex] ?? "", index))
        .join(theme.dim(" │ "))
        .trimEnd(),
    );
  };
  return [
    ...renderRow(headerCells.map(theme.bold)),
    theme.dim(widths.map((columnWidth) => "─".repeat(columnWidth)).join("─┼─")),
    ...body.flatMap(renderRow),
  ].join("\n");
}

/** Code is not wrapped: an inserted line break would change what the user copies. */
function renderBlock(token: MarkedToken, width: number): string {
  if (token.type === "heading")
    return wrapText(
      token.depth === 1 ? theme.bold(renderInline(token.tokens)) : theme.heading(renderInline(token.tokens)),
      width,
    ).join("\n");
  if (token.type === "code") return token.text;
  if (token.type === "table") return renderTable(token, width);
  if (token.type === "list")
    return token.items
      .map((item, index) => {
        const bullet = token.ordered ? `${index + 1}. ` : "• ";
        const body = renderBlocks(item.tokens, width - bullet.length, "\n");
        return bullet + body.replaceAll("\n", `\n${" ".repeat(bullet.length)}`);
      })
      .join("\n");
  return wrapText(renderInline([token]), width).join("\n");
}

const renderBlocks = (tokens: Token[], width: number, separator: string): string =>
  (tokens as MarkedToken[])
    .map((token) => renderBlock(token, width))
    .filter(Boolean)
    .join(separator);

export const renderMarkdown = (markdown: string, columns: number): string =>
  renderBlocks(parser.lexer(frontEnd.stripControlCharacters(markdown)), Math.min(columns || 80, MAX_WIDTH), "\n\n");
