import escapeHtml from "escape-html";
import { getHostname } from "../../text/url.ts";
import { stripCodeDelimiters } from "../../text/verbatim.ts";
import { getBlock, groupByBlock } from "../blocks.ts";
import type { Citation, Claim, Part, Report } from "../types.ts";
import { STYLE } from "./html-style.ts";
import { renderBlockHtml, renderInlineHtml } from "./html-verbatim.ts";
import { buildLayout, formatLocator, type Layout } from "./layout.ts";

const encodeFragmentText = (text: string): string =>
  encodeURIComponent(Buffer.from(text).toString()).replaceAll("-", "%2D");

/** Returns the URL that opens the source at the quotation. */
export function createDeepLink({ source, pdfPage, quote, cellText }: Citation): string {
  if (pdfPage) return `${source.url}#page=${pdfPage}`;
  // A text fragment cannot span blocks or cells, and a row's text includes headers that the page's row does not.
  const [text = ""] = stripCodeDelimiters(cellText ?? quote).split("\n");
  const words = text.split(" ");
  const fragmentBounds = words.length > 12 ? [words.slice(0, 5), words.slice(-5)] : [words];
  return `${source.url}#:~:text=${fragmentBounds.map((bound) => encodeFragmentText(bound.join(" "))).join(",")}`;
}

const renderLink = (url: string, label: string): string =>
  `<a href="${escapeHtml(url)}" rel="noreferrer">${escapeHtml(label)}</a>`;

function renderCitations({ citations, verdict, note }: Claim, { getSourceNumber, labels }: Layout): string {
  const weakSupportNote =
    verdict === "weak" ? `<span class="note">† ${escapeHtml(labels.weak)}: ${escapeHtml(note ?? "")}</span>` : "";
  const renderQuote = (citation: Citation): string => {
    const origin = [citation.source.title, formatLocator(citation, labels), getHostname(citation.source.url)]
      .filter(Boolean)
      .join(" · ");
    return `<q dir="auto">${renderInlineHtml(citation.quote)}</q><small>${escapeHtml(origin)} · ${renderLink(createDeepLink(citation), labels.open)}</small>`;
  };
  const markers = [...new Set(citations.map(getSourceNumber))]
    .sort((a, b) => a - b)
    .map((number) => {
      const quotes = citations.filter((citation) => getSourceNumber(citation) === number).map(renderQuote);
      return `<span class="cite" tabindex="0"><span class="number">[${number}]</span><span class="card" role="note">${quotes.join("")}${weakSupportNote}</span></span>`;
    });
  return markers.join("") + (weakSupportNote && '<span class="mark">†</span>');
}

const renderText = (text: string, hasVerbatim: boolean | undefined): string =>
  hasVerbatim ? renderInlineHtml(text) : escapeHtml(text);

function renderPart({ kind, header = [], hasVerbatimHeader, lines }: Part, layout: Layout): string {
  const renderClaimText = (text: string, { verdict, hasVerbatim }: Claim): string =>
    `<span class="${verdict}">${renderText(text, hasVerbatim)}</span>`;
  const renderClaim = (claim: Claim): string => {
    const block = getBlock(claim);
    return (block ? renderBlockHtml(block) : renderClaimText(claim.text, claim)) + renderCitations(claim, layout);
  };
  const renderLine = (line: Claim[]): string => line.map(renderClaim).join(" ");
  if (kind === "paragraph")
    return lines
      .flatMap(groupByBlock)
      .map((line) =>
        getBlock(line[0]) ? `<div class="block">${renderLine(line)}</div>` : `<p dir="auto">${renderLine(line)}</p>`,
      )
      .join("");
  if (kind === "table") {
    const renderRow = (claim: Claim): string =>
      `<tr><td>${claim.cells?.map((cell) => renderClaimText(cell, claim)).join("</td><td>")}${renderCitations(claim, layout)}</td></tr>`;
    return `<table><thead><tr>${header.map((cell) => `<th>${renderText(cell, hasVerbatimHeader)}</th>`).join("")}</tr></thead><tbody>${lines.flat().map(renderRow).join("")}</tbody></table>`;
  }
  const tag = kind === "numbers" ? "ol" : "ul";
  return `<${tag}>${lines.map((line) => `<li dir="auto">${renderLine(line)}</li>`).join("")}</${tag}>`;
}

/** Renders one HTML file without scripts. Its Content-Security-Policy blocks all requests. */
export function renderHtml(report: Report): string {
  const layout = buildLayout(report);
  const { labels, sections, gaps, sources, footer } = layout;
  const sectionsHtml = sections.map(({ heading, parts }) => {
    const body = parts.map((part) => renderPart(part, layout)).join("\n");
    return heading ? `<h2 dir="auto">${escapeHtml(heading)}</h2>\n${body}` : `<div class="answer">${body}</div>`;
  });
  const gapsHtml =
    gaps.length > 0
      ? `<h2>${labels.gaps}</h2><ul>${gaps.map((gap) => `<li>${escapeHtml(gap)}</li>`).join("")}</ul>`
      : "";
  const sourcesHtml = sources.map(
    ({ title, url, details }) => `<li>${renderLink(url, title)} <small>${escapeHtml(details.join(" · "))}</small></li>`,
  );
  return `<!doctype html>
<html lang="${escapeHtml(report.language?.length === 2 ? report.language : "")}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>${escapeHtml(report.title)}</title>
<style>${STYLE}</style>
</head>
<body><main>
<h1 dir="auto">${escapeHtml(report.title)}</h1>
${sectionsHtml.join("\n")}
${gapsHtml}
<h2>${labels.sources}</h2>
<ol class="sources">${sourcesHtml.join("\n")}</ol>
<footer>${escapeHtml(footer)}</footer>
</main></body>
</html>
`;
}
