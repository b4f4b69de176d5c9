import { formatCodeSpan } from "../../text/verbatim.ts";
import { formatCheckbox } from "./list-item.ts";
import { readFormula } from "./mathml.ts";
import { formatSubscript, formatSuperscript } from "./script-text.ts";

const ELEMENT_NODE = 1;
export const TEXT_NODE = 3;
const BLOCK_TAGS =
  /^(p|div|li|ul|ol|dl|dt|dd|section|article|main|header|footer|aside|nav|blockquote|pre|figure|figcaption|caption|table|tr|td|th|hr|details|summary|address|form|fieldset|legend|center|hgroup|h[1-6]|body)$/;
const SKIPPED_TAGS = /^(script|style|noscript|template|svg|iframe|head|title|datalist|rp|rt)$/;
const SKIPPED_CLASSES = /(^|\s)(mw-editsection|headerlink|hash-link|MathJax_Preview)(\s|$)/;
const STRUCK_CLASSES = /(^|\s)(line-through|text-decoration-line-through|strike|strikethrough|strikeout)(\s|$)/;
const NOTE_CLASSES = /foot-?note|noteref|(^|\s)(fn|reference|citation)(\s|$)/i;

/** Returns an empty string for text and comments. */
export const getTagName = (node: Node): string =>
  node.nodeType === ELEMENT_NODE ? (node as Element).localName.toLowerCase() : "";
export const isBlockTag = (name: string): boolean => BLOCK_TAGS.test(name);

export const isHidden = (element: Element): boolean =>
  element.hasAttribute("hidden") ||
  element.getAttribute("aria-hidden") === "true" ||
  /display\s*:\s*none|visibility\s*:\s*hidden/i.test(element.getAttribute("style") ?? "");

/** Returns the text of a code block, whose lines may be `<br>` or block elements. */
export function readCodeText(node: Node): string {
  if (node.nodeType === TEXT_NODE) return node.textContent ?? "";
  const name = getTagName(node);
  if (name === "br") return "\n";
  if (!name || name === "button" || /\bline-?(no|nos|number)\b/.test((node as Element).getAttribute("class") ?? ""))
    return node.firstChild && /^(pre|code)$/.test(name) ? [...node.childNodes].map(readCodeText).join("") : "";
  const text = [...node.childNodes].map(readCodeText).join("");
  return isBlockTag(name) && !text.endsWith("\n") ? `${text}\n` : text;
}

function readFormControl(element: Element, name: string): string {
  if (name === "textarea") return ` ${element.textContent} `;
  if (name === "select")
    return ` ${[...element.querySelectorAll("option[selected]")].map((option) => option.textContent).join(", ")} `;
  const type = element.getAttribute("type")?.toLowerCase() ?? "text";
  if (/^(checkbox|radio)$/.test(type)) return ` ${formatCheckbox(element.hasAttribute("checked"))}`;
  return /^(hidden|password|submit|button|reset|image)$/.test(type) ? "" : ` ${element.getAttribute("value") ?? ""} `;
}

/** Reads the elements whose meaning depends on their markup, within one document. */
export class InlineReader {
  private readonly root: Element;
  private noteMarks?: Set<string>;

  constructor(root: Element) {
    this.root = root;
  }

  /** A note is a line that starts with a superscript. */
  private hasNote(mark: string): boolean {
    const startsLine = ({ previousSibling, parentElement }: Element): boolean =>
      previousSibling && (previousSibling.nodeType !== TEXT_NODE || previousSibling.textContent?.trim())
        ? getTagName(previousSibling) === "br"
        : !parentElement || isBlockTag(getTagName(parentElement)) || startsLine(parentElement);
    this.noteMarks ??= new Set(
      [...this.root.querySelectorAll("sup")].filter(startsLine).map((sup) => sup.textContent?.trim() ?? ""),
    );
    return this.noteMarks.has(mark);
  }

  /** Returns the text that replaces `element`, or undefined if its children are read instead. */
  readElement(element: Element, name: string, precedingText: string): string | undefined {
    const className = element.getAttribute("class") ?? "";
    const style = element.getAttribute("style") ?? "";
    const formula = readFormula(element, className);
    if (formula !== undefined) return formula;
    if (SKIPPED_TAGS.test(name) || SKIPPED_CLASSES.test(className)) return "";
    // Struck-out text is retracted, so it must not support a claim.
    if (/^(del|s|strike)$/.test(name) || /line-through/.test(style) || STRUCK_CLASSES.test(className)) return "";
    if (isBlockTag(name)) return undefined;
    if (name === "br") return " ";
    if (isHidden(element) && !element.querySelector("p, div")) return "";
    if (/^(input|select|textarea)$/.test(name)) return readFormControl(element, name);
    if (name === "button")
      return element.hasAttribute("aria-expanded") || element.closest("h1, h2, h3, h4, h5, h6, dt, th")
        ? undefined
        : "";
    if (/^(code|samp|tt)$/.test(name) && !element.querySelector("pre"))
      return formatCodeSpan((element.textContent ?? "").replace(/\s+/g, " "));
    if (name === "sub") return formatSubscript(element.textContent ?? "", precedingText);
    const isNoteLink =
      name === "a" &&
      NOTE_CLASSES.test(`${className} ${element.getAttribute("role")} ${element.getAttribute("epub:type")}`) &&
      /^\s*\d{1,3}\s*$/.test(element.textContent ?? "");
    if (name !== "sup" && !isNoteLink && !/vertical-align\s*:\s*super/.test(style)) return undefined;
    return formatSuperscript(element.textContent ?? "", {
      precedingText,
      followingText: element.nextSibling?.textContent ?? "",
      isReference:
        NOTE_CLASSES.test(className) || Boolean(element.closest("a[href*='#']") ?? element.querySelector("a")),
      hasNote: (mark) => this.hasNote(mark),
    });
  }
}
