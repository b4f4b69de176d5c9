import { Parser } from "htmlparser2";

/** Names have no namespace prefix, because writers choose their own prefixes. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlNode[];
}
export type XmlNode = XmlElement | string;

const MAX_DEPTH = 500;

const stripPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

/** A prefixed attribute replaces an unprefixed one of the same name, so `id` is `r:id` if an element has both. */
function addLocalNames(attributes: Record<string, string>): XmlElement["attributes"] {
  for (const name in attributes) if (name.includes(":")) attributes[stripPrefix(name)] = attributes[name] as string;
  return attributes;
}

/** Decodes UTF-8, or UTF-16 with a byte order mark, which are the encodings that office packages allow. */
export function* decodeXml(chunks: Iterable<Uint8Array>): Generator<string, void> {
  let decoder: TextDecoder | undefined;
  for (const chunk of chunks) {
    if (chunk.length === 0) continue;
    decoder ??= new TextDecoder(chunk[0] === 0xff ? "utf-16le" : chunk[0] === 0xfe ? "utf-16be" : "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
}

/** Yields each outermost element that has one of `names`, and keeps no other part of the document in memory. */
export function* streamElements(chunks: Iterable<string>, ...names: string[]): Generator<XmlElement, void> {
  const openElements: XmlElement[] = [];
  const completedElements: XmlElement[] = [];
  let depth = 0;
  const parser = new Parser(
    {
      onopentag(qualifiedName, attributes) {
        if (++depth > MAX_DEPTH) throw new Error(`XML is nested deeper than ${MAX_DEPTH} elements`);
        const name = stripPrefix(qualifiedName);
        if (openElements.length === 0 && !names.includes(name)) return;
        const element = { name, attributes: addLocalNames(attributes), children: [] };
        openElements.at(-1)?.children.push(element);
        openElements.push(element);
      },
      ontext: (text) => void openElements.at(-1)?.children.push(text),
      onclosetag() {
        depth--;
        const element = openElements.pop();
        if (element && openElements.length === 0) completedElements.push(element);
      },
    },
    { xmlMode: true },
  );
  for (const chunk of chunks) {
    parser.write(chunk);
    yield* completedElements.splice(0);
  }
  if (depth > 0) throw new Error("XML ends before its elements are closed");
}

export const listChildren = (element: XmlElement | undefined, name?: string): XmlElement[] =>
  element?.children.filter(
    (child): child is XmlElement => typeof child !== "string" && (!name || child.name === name),
  ) ?? [];

/** Follows `path`, taking the first child of each name. */
export function findChild(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  let current = element;
  for (const name of path)
    current = current?.children.find((child): child is XmlElement => typeof child !== "string" && child.name === name);
  return current;
}

/** Returns the outermost descendants that have one of `names`. */
export const listDescendants = (element: XmlElement | undefined, ...names: string[]): XmlElement[] =>
  listChildren(element).flatMap((child) => (names.includes(child.name) ? child : listDescendants(child, ...names)));

export function getText(node: XmlNode | undefined): string {
  if (typeof node !== "object") return node ?? "";
  let text = "";
  for (const child of node.children) text += getText(child);
  return text;
}
