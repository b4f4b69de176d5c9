import { posix } from "node:path";
import { unescape as decodePercentEncoding } from "node:querystring";
import { decodeText } from "../../text/decode.ts";
import { toSingleLine, truncateText } from "../../text/sanitize.ts";
import type { Block } from "../../types.ts";
import { ExtractionError } from "../limits.ts";
import { extractBlocks } from "./dom-blocks.ts";
import { parseHtmlDocument } from "./html-document.ts";
import type { ParsedDocument } from "./parser.ts";
import { decodeXml, findChild, getText, listDescendants, streamElements, type XmlElement } from "./xml.ts";
import { ZipArchive } from "./zip-archive.ts";

interface ContentsEntry {
  path: string;
  /** The ID of the element where the entry starts. Empty for the start of the file. */
  fragment: string;
  title: string;
  depth: number;
}

const ENCRYPTION_PATH = "META-INF/encryption.xml";
const MAX_CHAPTER_CHARS = 120;
const SELF_CLOSING_TAG = /<(?!(?:br|hr|img|input|col|link|meta|wbr)\b)([a-z][\w:-]*)((?:\s[^<>]*)?)\/>/gi;

const readText = (element?: XmlElement): string => toSingleLine(getText(element));
const readElements = (archive: ZipArchive, path: string, ...names: string[]): XmlElement[] => [
  ...streamElements(decodeXml(archive.readChunks(path)), ...names),
];

/** Resolves `href`, a URL relative to the entry `basePath`, to an entry name and a fragment. */
function resolveHref(basePath: string, href = ""): Pick<ContentsEntry, "path" | "fragment"> {
  const [path = "", fragment = ""] = href.split("#").map((part) => decodePercentEncoding(part));
  return { path: posix.join(posix.dirname(basePath), path), fragment };
}

/** Reads the table of contents from an EPUB 3 navigation document or an EPUB 2 NCX file. */
function readContents(archive: ZipArchive, path: string): ContentsEntry[] {
  const listEntries = (parent: XmlElement | undefined, depth: number): ContentsEntry[] =>
    listDescendants(parent, "li", "navPoint").flatMap((item) => {
      const link = findChild(item, "a");
      const href = link?.attributes.href ?? findChild(item, "content")?.attributes.src;
      const title = truncateText(readText(link ?? findChild(item, "navLabel")), MAX_CHAPTER_CHARS);
      return [
        ...(href && title ? [{ ...resolveHref(path, href), title, depth }] : []),
        ...listEntries(item, depth + 1),
      ];
    });
  const lists = readElements(archive, path, "nav", "navMap");
  return listEntries(
    lists.find(({ name, attributes }) => name === "navMap" || /\btoc\b/.test(attributes.type ?? "")),
    0,
  );
}

/** A file that the table of contents omits continues the previous chapter, unless it starts with a heading. */
function* readChapters(
  files: { path: string; bytes: Uint8Array }[],
  contents: ContentsEntry[],
): Generator<Block, void> {
  const entriesByPath = Map.groupBy(contents, ({ path }) => path);
  let chapter = "";
  for (const [index, { path, bytes }] of files.entries()) {
    const entries = entriesByPath.get(path) ?? [];
    // An HTML parser would read the XHTML element <title/> as an unclosed tag.
    const { body } = parseHtmlDocument(decodeText(bytes).replace(SELF_CLOSING_TAG, "<$1$2></$1>"));
    const locatorsById = new Map(
      entries
        .filter(({ fragment, depth }) => fragment && depth <= (entries[0]?.depth ?? 0))
        .map(({ fragment, title }) => [fragment, { chapter: title }]),
    );
    const blocks = extractBlocks(body, { locatorsById });
    const [firstEntry] = entries;
    const firstHeading = blocks[0]?.parentHeadings?.[0] ?? blocks[0]?.heading ?? "";
    if (firstEntry && (!firstEntry.fragment || !blocks.some((block) => block.chapter))) chapter = firstEntry.title;
    else if (!chapter || contents.length === 0 || (firstHeading && !firstEntry))
      chapter = truncateText(toSingleLine(firstHeading), MAX_CHAPTER_CHARS) || String(index + 1);
    for (const block of blocks) {
      chapter = block.chapter ?? chapter;
      yield { ...block, chapter };
    }
  }
}

export function parseEpub(bytes: Uint8Array): ParsedDocument {
  const archive = new ZipArchive(bytes);
  const packagePath = readElements(archive, "META-INF/container.xml", "rootfile")[0]?.attributes["full-path"];
  if (!packagePath) throw new Error("META-INF/container.xml names no package document");
  const [packageDocument] = readElements(archive, packagePath, "package");
  const items = listDescendants(packageDocument, "item").map(({ attributes }) => ({
    id: attributes.id,
    path: resolveHref(packagePath, attributes.href).path,
    mediaType: attributes["media-type"] ?? "",
    isNavigation: /\bnav\b/.test(attributes.properties ?? ""),
  }));
  const itemsById = new Map(items.map((item) => [item.id, item]));
  const paths = listDescendants(packageDocument, "itemref")
    .flatMap(({ attributes }) => itemsById.get(attributes.idref) ?? [])
    .filter(({ mediaType, isNavigation }) => mediaType.includes("html") && !isNavigation)
    .map(({ path }) => path);
  // Obfuscated fonts are listed as encrypted too, and do not prevent reading.
  const encryptedFiles = archive.hasEntry(ENCRYPTION_PATH)
    ? readElements(archive, ENCRYPTION_PATH, "CipherReference")
    : [];
  if (encryptedFiles.some(({ attributes }) => paths.includes(resolveHref("", attributes.URI).path)))
    throw new ExtractionError({ code: "encrypted_ebook" });
  const contentsItem =
    items.find(({ isNavigation }) => isNavigation) ?? items.find(({ mediaType }) => mediaType.includes("dtbncx"));
  const contents = contentsItem && archive.hasEntry(contentsItem.path) ? readContents(archive, contentsItem.path) : [];
  // Unpacking every file first refuses an oversized book before any is parsed.
  const files = [...new Set(paths)].map((path) => ({ path, bytes: archive.readBytes(path) }));
  return {
    title: readText(listDescendants(packageDocument, "title")[0]),
    date: readText(listDescendants(packageDocument, "date")[0]) || undefined,
    blocks: readChapters(files, contents),
  };
}
