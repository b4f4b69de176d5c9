import { MIMEType } from "node:util";
import sniffEncoding from "html-encoding-sniffer";
import iconv from "iconv-lite";
import { parseHTML } from "linkedom";
import { detectEncoding } from "../../text/decode.ts";

export function decodeHtml(bytes: Uint8Array, contentType: string): string {
  const transportLayerEncodingLabel = /charset=/i.test(contentType)
    ? (new MIMEType(contentType).params.get("charset") ?? undefined)
    : undefined;
  // Detection is slow, so it runs only if the page declares no encoding.
  const declaredEncoding = sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: "" });
  return iconv.decode(Buffer.from(bytes), declaredEncoding || detectEncoding(bytes));
}

/** Elements whose end tag is optional, with the elements that contain them. */
const SIBLING_RULES = [
  { names: /^t[dh]$/, containers: /^(tr|table)$/ },
  { names: /^tr$/, containers: /^table$/ },
  { names: /^li$/, containers: /^([ou]l|menu|table)$/ },
  { names: /^d[dt]$/, containers: /^(dl|table)$/ },
];

/** linkedom nests the second cell of `<td><p>1<td>2` in the first. Moves each such element after the unclosed one. */
function closeUnclosedElements(document: Document): void {
  for (const element of [...document.querySelectorAll("td, th, tr, li, dd, dt")].reverse()) {
    const rule = SIBLING_RULES.find(({ names }) => names.test(element.localName));
    let unclosedElement: Element | undefined;
    for (
      let parent = element.parentElement;
      parent && !rule?.containers.test(parent.localName);
      parent = parent.parentElement
    )
      if (rule?.names.test(parent.localName)) unclosedElement = parent;
    unclosedElement?.after(element);
  }
}

export function parseHtmlDocument(html: string): Document {
  // linkedom does not insert the optional <html> and <body> tags, and leaves text after </body> outside the body.
  const { document } = parseHTML(
    /<html[\s>]/i.test(html) && /<body[\s>]/i.test(html)
      ? html.replace(/<\/(body|html)\s*>/gi, "")
      : `<html><body>${html.replace(/<\/?(html|body|head|!doctype)(\s[^>]*)?>/gi, "")}</body></html>`,
  );
  closeUnclosedElements(document);
  return document;
}
