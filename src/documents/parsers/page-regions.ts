import { getTagName, isHidden } from "./dom-inline.ts";
import { isFormulaScript } from "./mathml.ts";

const REMOVED_SELECTOR =
  "script:not([type='application/ld+json']), style, svg, nav, template, [role=navigation], [role=dialog], [id*=cookie-], [class*=cookie-banner], select, textarea, input:not([type=checkbox])";

const MAX_FORM_CHARS = 2000;

const createWordPattern = (words: string): RegExp => new RegExp(`(?<![a-z])(${words})(?![a-z])`);

const BOILERPLATE_NAME = createWordPattern(
  "ads?|advert\\w*|promo\\w*|sponsor\\w*|related|recommend\\w*|teasers?|newsletter|subscri\\w+|signup|paywall|login|cookies?|consent|modal|popup|share|sharing|social|sidebar|widget|footer|menu|breadcrumbs?|pagination|bio|author|byline|signature|copyright|disclaimer|respond|next|prev|previous",
);
const COMMENT_NAME = createWordPattern("comments?|commentlist|commtext|disqus");
const REPLY_NAME = createWordPattern("reply|replies|answers?|acceptedanswer|suggestedanswer");
const POST_NAME = createWordPattern("posts?|postbody|message");
const PANEL_NAME = createWordPattern(
  "accordion|collaps\\w+|expand\\w*|faqs?|answer|spoiler|tab|tabs|tabpanel|panel|region",
);
const DISCUSSION_PATTERN =
  /forum|\bthreads?\b|viewtopic|showthread|discuss|discourse|\bcommunity\.|\/(questions|issues|comments|t)\/|\/item\?id=|QAPage/i;

/** Returns the element's class, ID and roles in lower case, with camel case split into words. */
const getNames = (element: Element): string =>
  ["class", "id", "role", "itemprop"]
    .map((attribute) => element.getAttribute(attribute) ?? "")
    .join(" ")
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();

export type Region = "boilerplate" | "comment" | "reply";

/** Classifies `element` by its own markup. On a discussion page, comments and posts are replies. */
export function classifyRegion(element: Element, isDiscussion: boolean): Region | undefined {
  const name = getTagName(element);
  // Some frameworks wrap the content of a page in a form.
  const isSmallForm = name === "form" && (element.textContent?.length ?? 0) < MAX_FORM_CHARS;
  if (isSmallForm || name === "aside" || name === "footer") return "boilerplate";
  const names = getNames(element);
  if (COMMENT_NAME.test(names)) return isDiscussion ? "reply" : "comment";
  if (isDiscussion && (REPLY_NAME.test(names) || POST_NAME.test(names)) && !/signature|related/.test(names))
    return "reply";
  if (BOILERPLATE_NAME.test(names)) return "boilerplate";
  const isRepeatedPost =
    POST_NAME.test(names) && element.previousElementSibling?.classList.contains([...element.classList][0] ?? "");
  return isRepeatedPost || REPLY_NAME.test(names) ? "reply" : undefined;
}

export function isDiscussionPage(document: Document, url: string): boolean {
  const declarations = [...document.querySelectorAll("meta[name=generator], [itemtype]")].map(
    (element) => element.getAttribute("itemtype") ?? element.getAttribute("content"),
  );
  const structuredData = [...document.querySelectorAll("script")].map((script) => script.textContent).join(" ");
  return (
    DISCUSSION_PATTERN.test(`${url} ${declarations.join(" ")}`) ||
    /"(DiscussionForumPosting|QAPage)"/.test(structuredData) ||
    /\bforums?\b/i.test(document.querySelector("title")?.textContent ?? "")
  );
}

/** Returns true if a reader can open the hidden `element`. Other hidden text is not what the page shows. */
function isCollapsedPanel(element: Element, controlledIds: Set<string>): boolean {
  const previous = element.previousElementSibling;
  return (
    element.getAttribute("hidden") === "until-found" ||
    controlledIds.has(element.id) ||
    PANEL_NAME.test(getNames(element)) ||
    (previous !== null && (/^(button|dt)$/.test(getTagName(previous)) || previous.querySelector("button") !== null))
  );
}

function isNamedAfterHeading(section: Element): boolean {
  const toLetters = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, "");
  const heading = section.querySelector("h1, h2, h3, h4")?.textContent ?? "";
  return toLetters(heading) === toLetters(section.id) && !/^(comments|related|share|newsletter)\b/.test(section.id);
}

/** Removes navigation, scripts and hidden blocks from `document`. Returns the collapsed panels, now visible. */
export function prepareDocument(document: Document): Set<Element> {
  const containsContent = (element: Element): boolean => element.querySelector("main, article, h1") !== null;
  for (const element of document.querySelectorAll(REMOVED_SELECTOR))
    if (!isFormulaScript(element) && !containsContent(element)) element.remove();
  // A page that renders with scripts may repeat its content for clients without them.
  for (const fallback of document.querySelectorAll("noscript"))
    if (fallback.querySelector("h1, article")) fallback.replaceWith(...fallback.childNodes);
  // A section ID such as "social-security" names a subject, but Readability would take it for boilerplate.
  for (const section of document.querySelectorAll("section[id]:not([class])"))
    if (isNamedAfterHeading(section) && !isHidden(section)) section.removeAttribute("id");
  const controlledIds = new Set(
    [...document.querySelectorAll("[aria-controls], [data-target], [data-bs-target]")].flatMap((control) =>
      ["aria-controls", "data-target", "data-bs-target"].flatMap(
        (attribute) => control.getAttribute(attribute)?.match(/[^\s#]+/g) ?? [],
      ),
    ),
  );
  const panels = new Set<Element>(document.querySelectorAll("details, [role=tabpanel]"));
  for (const element of document.querySelectorAll("[hidden], [aria-hidden], [style]")) {
    if (!isHidden(element) || /^(span|a|i|img|td|th)$/.test(getTagName(element)) || element.querySelector("math"))
      continue;
    if (isCollapsedPanel(element, controlledIds)) panels.add(element);
    else if (!element.matches("html, body, main") && !element.querySelector("main, h1")) element.remove();
    for (const attribute of ["hidden", "aria-hidden", "style"]) element.removeAttribute(attribute);
  }
  return panels;
}
