import { Readability } from "@mozilla/readability";
import { getTagName, isBlockTag, TEXT_NODE } from "./dom-inline.ts";
import { isDataTable } from "./dom-table.ts";
import { classifyRegion, isDiscussionPage, prepareDocument, type Region } from "./page-regions.ts";

export interface MainContent {
  title?: string;
  date?: string;
  /** The block elements whose own text belongs to the content. */
  elements: Set<Element>;
}

/** What the ancestors of a block imply about it. */
interface Scope {
  region?: Region;
  isInMain?: boolean;
  isInPanel?: boolean;
}

/** A block element with text of its own, or a whole data table. */
interface TextUnit extends Scope {
  element: Element;
  name: string;
  text: string;
  linkChars: number;
  isSelected?: boolean;
}

const MIN_PROSE_CHARS = 80;
/** With less selected text, Readability has probably missed the content. */
const MIN_ARTICLE_CHARS = 500;
const ADVERTISEMENT_LABEL = /^\W*(advertisement|sponsored|anzeige|werbung|publicité|publicidad|pubblicità)\W*$/i;
const PHOTO_CREDIT = /^\W*((photo|image)s?( credits?)?|crédits? photos?|fotos?|bild)\s*:.{0,60}$/i;

function* listTextNodes(node: Node): Generator<Node, void> {
  const stack = [node];
  for (let current = stack.pop(); current; current = stack.pop()) {
    if (current.nodeType === TEXT_NODE) yield current;
    else for (let child = current.lastChild; child; child = child.previousSibling) stack.push(child);
  }
}

/** Runs Readability on a copy, since it discards the markup of lists, tables and formulas. Returns the original nodes. */
function runReadability(document: Document): Omit<MainContent, "elements"> & { textNodes: Set<Node | undefined> } {
  const copy = document.cloneNode(true) as Document;
  const originalNodes = [...listTextNodes(document.body)];
  const originalByCopy = new Map([...listTextNodes(copy.body)].map((node, index) => [node, originalNodes[index]]));
  // Below `charThreshold`, Readability parses the page again, which would replace the nodes.
  const article = new Readability<Node>(copy, { serializer: (node) => node, charThreshold: 1 }).parse();
  return {
    title: article?.title || (document.querySelector("title")?.textContent ?? undefined),
    date: article?.publishedTime ?? undefined,
    textNodes: new Set(article?.content ? listTextNodes(article.content).map((node) => originalByCopy.get(node)) : []),
  };
}

function listTextUnits(
  document: Document,
  url: string,
  panels: Set<Element>,
  selectedNodes: Set<Node | undefined>,
): TextUnit[] {
  const units: TextUnit[] = [];
  const isDiscussion = isDiscussionPage(document, url);
  const title = document.querySelector("article h1, main h1, [role=main] h1");
  const main = title?.closest("article, main, [role=main]") ?? document.querySelector("main, [role=main]");
  const contentStart = title ?? main ?? document.querySelector("h1");
  const longestNode = [...selectedNodes].reduce<Node | null>(
    (longest, node) => (node && (node.textContent?.length ?? 0) > (longest?.textContent?.length ?? 0) ? node : longest),
    null,
  );
  const visitChildren = (parent: Node, unit: TextUnit, scope: Scope, isLink: boolean): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      const name = getTagName(node);
      const text = node.nodeType === TEXT_NODE ? (node.textContent ?? "").replace(/\s+/g, " ") : "";
      if (text.trim()) {
        if (!unit.text) units.push(unit);
        unit.text += text;
        if (isLink) unit.linkChars += text.length;
        unit.isSelected ||= selectedNodes.has(node);
      }
      if (!name || /^(script|noscript|title)$/.test(name)) continue;
      const element = node as Element;
      const isInsideUnit = /^(table|pre|h\d)$/.test(unit.name);
      if (isInsideUnit || !isBlockTag(name)) {
        visitChildren(element, unit, scope, isLink || (name === "a" && element.hasAttribute("href")));
        continue;
      }
      // The class of a wrapper describes the layout, as in "has-sidebar".
      const isWrapper = element.contains(contentStart);
      let region = isWrapper ? undefined : classifyRegion(element, isDiscussion);
      if (region === "boilerplate" && element.contains(longestNode)) region = undefined;
      const childScope = {
        region: scope.region && scope.region !== "reply" ? scope.region : (region ?? scope.region),
        isInMain: scope.isInMain || element === main,
        isInPanel: scope.isInPanel || panels.has(element),
      };
      const unitName = name === "table" && !isDataTable(element) ? "div" : name;
      visitChildren(element, { ...childScope, element, name: unitName, text: "", linkChars: 0 }, childScope, isLink);
    }
  };
  visitChildren(document.body, { element: document.body, name: "body", text: "", linkChars: 0 }, {}, false);
  return units;
}

const isHeading = ({ name }: TextUnit): boolean => /^(h\d|summary)$/.test(name);

/** Returns true for content of a kind that Readability drops, since it looks for one run of paragraphs. */
function isMissedContent(unit: TextUnit, hasMain: boolean, isArticleMissing: boolean): boolean {
  const { region, isInMain, isInPanel, name, text, linkChars } = unit;
  if (region === "boilerplate" || region === "comment") return false;
  if (name === "table" && unit.element.querySelector("th") && isInMain) return true;
  if (linkChars > text.length / 2) return false;
  if (region === "reply") return true;
  if (hasMain && !isInMain) return false;
  if (name === "table") return unit.element.querySelector("th") !== null;
  if (isInPanel) return true;
  const isSentence = /^(p|li|dd)$/.test(name) && linkChars === 0 && /[.。]\s*$/.test(text);
  return isArticleMissing || (hasMain && (name === "pre" || isSentence || text.length >= MIN_PROSE_CHARS));
}

/** Selects the main content of a web page. Removes scripts, navigation and hidden blocks from `document`. */
export function selectMainContent(document: Document, url: string): MainContent {
  const panels = prepareDocument(document);
  const { title, date, textNodes } = runReadability(document);
  const units = listTextUnits(document, url, panels, textNodes);
  const hasMain = units.some(({ isInMain }) => isInMain);
  const selectedChars = units.reduce((total, unit) => total + (unit.isSelected ? unit.text.length : 0), 0);
  for (const [index, unit] of units.entries()) {
    const previous = units[index - 1];
    // A list after a colon completes a sentence, even if every item is a link.
    const startsList =
      /[:：]\s*$/.test(previous?.text ?? "") && (previous?.isSelected || (unit.isInMain && previous?.name === "p"));
    const continuesList =
      unit.name === "li" &&
      !unit.region &&
      (startsList || (previous?.isSelected && previous.element.parentNode === unit.element.parentNode));
    if (continuesList && previous) previous.isSelected = true;
    unit.isSelected ||= continuesList || isMissedContent(unit, hasMain, selectedChars < MIN_ARTICLE_CHARS);
    if (ADVERTISEMENT_LABEL.test(unit.text) || PHOTO_CREDIT.test(unit.text)) unit.isSelected = false;
  }
  if (!units.some(({ isSelected }) => isSelected))
    for (const unit of units) unit.isSelected = unit.linkChars <= unit.text.length / 2;
  for (const [index, unit] of [...units.entries()].reverse()) {
    const isContentHeading =
      isHeading(unit) && (!unit.region || unit.region === "reply") && (unit.isInMain || !hasMain);
    if (isContentHeading && units[index + 1]?.isSelected && unit.linkChars === 0) unit.isSelected = true;
  }
  return { title, date, elements: new Set(units.filter((unit) => unit.isSelected).map(({ element }) => element)) };
}
