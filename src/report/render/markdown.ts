import { toSingleLine } from "../../text/sanitize.ts";
import { formatSegment, isMath, type Segment, VerbatimMask } from "../../text/verbatim.ts";
import { getBlock, groupByBlock } from "../blocks.ts";
import type { Claim, Part, Report } from "../types.ts";
import { buildLayout, type Layout } from "./layout.ts";

export const escapeMarkdown = (text: string): string =>
  text
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/^[#+=-]|#$/g, "\\$&")
    .replace(/^(\d+)([.)])(?=\s|$)/, "$1\\$2");

export const formatMarkdownLink = (title: string, url: string): string =>
  `[${escapeMarkdown(title)}](${url.replace(/[()\s<>\\]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`)})`;

function formatMarkers({ citations, verdict }: Claim, { getSourceNumber }: Layout): string {
  const numbers = [...new Set(citations.map(getSourceNumber))].sort((a, b) => a - b);
  return numbers.length > 0
    ? ` ${numbers.map((number) => `[${number}]`).join("")}${verdict === "weak" ? "†" : ""}`
    : "";
}

/** A renderer without math support reads a formula as Markdown. A space, which TeX ignores, disables tags and links. */
function formatVerbatim(segment: Segment): string {
  const markdown = formatSegment(segment);
  return isMath(segment) ? markdown.replace(/<(?=[a-z/!?]|\S*@)|\](?=[([:])/gi, "$& ") : markdown;
}

/** Parsers disagree on whether `\\|` ends a cell, so a segment that holds `\|` is escaped like prose. */
const formatCellVerbatim = (segment: Segment): string =>
  segment.raw.includes("\\|") ? escapeMarkdown(segment.raw) : formatVerbatim(segment).replaceAll("|", "\\|");

function formatInline(text: string, hasVerbatim: boolean | undefined, format = formatVerbatim): string {
  if (!hasVerbatim) return escapeMarkdown(text);
  const mask = new VerbatimMask();
  // Adjacent backticks would merge into one delimiter.
  const escaped = escapeMarkdown(mask.maskText(text)).replace(/(?<=[`\p{Co}])(?=\p{Co})/gu, " ");
  return mask.restoreText(escaped, (segment) =>
    format(
      segment.kind === "codeBlock" ? { ...segment, kind: "codeSpan", content: toSingleLine(segment.content) } : segment,
    ),
  );
}

function formatClaim(claim: Claim, layout: Layout): string {
  const [block, markers] = [getBlock(claim), formatMarkers(claim, layout)];
  return block
    ? `${formatVerbatim(block)}\n\n${markers.trim()}`
    : formatInline(claim.text, claim.hasVerbatim) + markers;
}

function formatPart({ kind, header = [], hasVerbatimHeader, lines }: Part, layout: Layout): string {
  if (kind === "table") {
    const formatRow = (cells: string[], hasVerbatim?: boolean, markers = ""): string =>
      `| ${cells.map((cell) => formatInline(cell, hasVerbatim, formatCellVerbatim)).join(" | ")}${markers} |`;
    return [
      formatRow(header, hasVerbatimHeader),
      `|${" --- |".repeat(header.length)}`,
      ...lines.flat().map((claim) => formatRow(claim.cells ?? [], claim.hasVerbatim, formatMarkers(claim, layout))),
    ].join("\n");
  }
  const formatListMarker = (index: number): string =>
    ({ paragraph: "", bullets: "- ", numbers: `${index + 1}. ` })[kind];
  return lines
    .map((line, index) => {
      const groups = groupByBlock(line).map((claims) => claims.map((claim) => formatClaim(claim, layout)).join(" "));
      const indent = line.some(getBlock) ? " ".repeat(formatListMarker(index).length) : "";
      return formatListMarker(index) + groups.join("\n\n").replace(/\n(?!\n)/g, `\n${indent}`);
    })
    .join("\n");
}

export const renderPartsAsMarkdown = (parts: Part[], layout: Layout): string =>
  parts.map((part) => formatPart(part, layout)).join("\n\n");

export function renderReportAsMarkdown(report: Report): string {
  const layout = buildLayout(report);
  const { labels, sections, gaps, sources, footer } = layout;
  const sourceLines = sources.map(({ number, title, url, details }) =>
    [`${number}. ${formatMarkdownLink(title, url)}`, ...details.map(escapeMarkdown)].join(" · "),
  );
  const blocks = [
    report.title && `# ${escapeMarkdown(report.title)}`,
    ...sections.flatMap(({ heading, parts }) => [
      heading && `## ${escapeMarkdown(heading)}`,
      renderPartsAsMarkdown(parts, layout),
    ]),
    ...(gaps.length > 0 ? [`## ${labels.gaps}`, gaps.map((gap) => `- ${escapeMarkdown(gap)}`).join("\n")] : []),
    `## ${labels.sources}`,
    sourceLines.join("\n"),
    `*${footer}*`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
