import { replaceVerbatim, type Segment } from "../text/verbatim.ts";
import { normalizeMarkers } from "./markers.ts";

const MARKDOWN_WRAPPER = /^\s*(`{3,})(?:markdown|md)[ \t]*\n([\s\S]*)\n\1\s*$/i;
const OPENING_FENCE = /^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,}(?=[^~\n]*$))/m;
/** A sentence or table row that ends in a marker. */
const CITED_PROSE =
  /(?:\p{L}+ [\p{L}\d]+,? [\p{L}\d]+\.? |[\u3040-\u9fff]。?|^\|.* )(?:\[\d[\d, ]*\])+[.。]?(?: \|)?$/mu;

const isProse = ({ kind, language = "text", content }: Segment): boolean =>
  kind === "codeBlock" &&
  /^(text|plaintext|txt|markdown|md)$/i.test(language) &&
  CITED_PROSE.test(normalizeMarkers(content));

/** Closes an unterminated fence, or drops it if the reply was truncated. */
function terminateFence(reply: string, isTruncated: boolean): string {
  const opening = OPENING_FENCE.exec(replaceVerbatim(reply, ({ raw }) => "x".repeat(raw.length)));
  if (!opening) return reply;
  const content = reply.slice(opening.index).replace(/^.*\n?/, "");
  if (isProse({ kind: "codeBlock", index: 0, raw: content, content })) return reply.slice(0, opening.index) + content;
  return isTruncated || !content.trim() ? reply.slice(0, opening.index) : `${reply}\n${opening[1]}`;
}

/** Leaves only complete fences around code. Some models also wrap their prose in a fence. */
export function normalizeFences(reply: string, isTruncated: boolean): string {
  const separated = reply
    .replace(MARKDOWN_WRAPPER, "$2")
    // A fence opens at the start of a line, and only a canonical marker may follow the closing one.
    .replace(/^([^`\n]*[^`\s]) +(`{3,}[\w+#-]+)$/gm, "$1\n$2")
    .replace(/^([ \t]*`{3,})( ?[[【(<][^`\n]*)$/gm, (_, fence, rest) => fence + normalizeMarkers(rest));
  return replaceVerbatim(terminateFence(separated, isTruncated), (segment) =>
    isProse(segment) ? segment.content : segment.raw,
  );
}
