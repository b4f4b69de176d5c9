import escapeHtml from "escape-html";
import temml from "temml";
import { isMath, type Segment, splitSegments } from "../../text/verbatim.ts";

/** Temml does not gate these by `trust`: they emit links or ids, hide or overlap text, or define macros. */
const UNSAFE_COMMAND =
  /\\(?:(?:eq)?ref|label|[hv]?phantom|(?:math)?[lrc]lap|raise(?:box)?|lower|(?:text)?color|f?colorbox|definecolor|[gex]?def|let|(?:re)?newcommand|providecommand)(?![a-zA-Z])/;
/** The largest length that a formula may specify, in em and in pt. */
const MAX_SIZE: [number, number] = [10, 100];

const renderCode = (code: string): string => `<code>${escapeHtml(code)}</code>`;

function renderFormula({ kind, raw, content }: Segment): string {
  if (UNSAFE_COMMAND.test(content)) return renderCode(raw);
  try {
    // An unescaped % would comment out the rest of the formula.
    return temml.renderToString(content.replace(/(?<!\\)%/g, "\\%"), {
      displayMode: kind === "displayMath",
      throwOnError: true,
      trust: false,
      maxSize: MAX_SIZE,
    });
  } catch {
    return renderCode(raw);
  }
}

/** Phrasing content only, so the result is valid inside `<p>` and `<q>`. */
export const renderInlineHtml = (text: string): string =>
  splitSegments(text)
    .map((segment) => {
      if (segment.kind === "prose") return escapeHtml(segment.raw);
      return isMath(segment) ? renderFormula(segment) : renderCode(segment.content);
    })
    .join("");

export const renderBlockHtml = (block: Segment): string =>
  isMath(block) ? `<div class="formula">${renderFormula(block)}</div>` : `<pre>${renderCode(block.content)}</pre>`;
