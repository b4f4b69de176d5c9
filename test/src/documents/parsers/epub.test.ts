import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { extractPage } from "../../../../src/documents/extract.ts";

/** `chapters` maps file names to bodies, in reading order. The archive lists them in reverse. */
function buildEpub(chapters, { nav, ncx, extraFiles }: Record<string, unknown> = {}) {
  const names = Object.keys(chapters);
  const items = names.map(
    (name, index) => `<item id="c${index}" href="${encodeURI(name)}" media-type="application/xhtml+xml"/>`,
  );
  const files = {
    "META-INF/container.xml": `<container><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>`,
    "book/a.opf": `<package><metadata><dc:title>Tides</dc:title></metadata><manifest>${items.join("")}
      ${nav ? `<item id="n" href="toc/nav.xhtml" properties="nav"/>` : `<item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/>`}
      </manifest><spine>${names.map((_, index) => `<itemref idref="c${index}"/>`).join("")}</spine></package>`,
    ...(nav && { "book/toc/nav.xhtml": `<html><body><nav epub:type="toc"><ol>${nav}</ol></nav></body></html>` }),
    ...(ncx && { "book/toc.ncx": `<ncx><navMap>${ncx}</navMap></ncx>` }),
    ...Object.fromEntries(
      names
        .toReversed()
        .map((name) => [`book/${name}`, `<html><head><title/></head><body>${chapters[name]}</body></html>`]),
    ),
    ...extraFiles,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])), { level: 1 });
}

const extractBook = (content) =>
  extractPage({ url: "file:///a", title: "", content, contentType: "application/epub+zip" });
const readChapters = async (...args) =>
  (await extractBook(buildEpub(...args))).blocks.map(({ chapter, text }) => [chapter, text]);

test("chapters are named by the navigation document, and continue across files", async () => {
  const nav = `<li><a href="../neap%20tides.xhtml">Neaps</a><ol><li><a href="../neap%20tides.xhtml#s">Part</a></li></ol></li>
    <li><a href="../c.xhtml">Springs</a></li>`;
  const chapters = {
    "neap tides.xhtml": `<p>Low.</p><p id="s">Lower.</p>`,
    "b.xhtml": "<p>Lowest.</p>",
    "c.xhtml": "<p>High.</p>",
  };
  expect(await readChapters(chapters, { nav })).toEqual([
    ["Neaps", "Low.\nLower.\nLowest."],
    ["Springs", "High."],
  ]);
});

test("an NCX file names several chapters within one file", async () => {
  const ncx = ["One", "Two"]
    .map((name) => `<navPoint><navLabel><text>${name}</text></navLabel><content src="a.xhtml#${name}"/></navPoint>`)
    .join("");
  expect(await readChapters({ "a.xhtml": `<a id="One"/><p>Low.</p><a id="Two"/><p>High.</p>` }, { ncx })).toEqual([
    ["One", "Low."],
    ["Two", "High."],
  ]);
});

test("property: without a table of contents, chapters are headings or numbers in reading order", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 6 }), async (hasHeadings) => {
      const bodies = hasHeadings.map(
        (hasHeading, index) => `${hasHeading ? `<h1>Title ${index}</h1>` : ""}<p>Text ${index}</p>`,
      );
      expect(await readChapters(Object.fromEntries(bodies.map((body, index) => [`é${index}.xhtml`, body])))).toEqual(
        hasHeadings.map((hasHeading, index) => [hasHeading ? `Title ${index}` : `${index + 1}`, `Text ${index}`]),
      );
    }),
    { seed: 17, numRuns: 30 },
  );
});

test("an encrypted chapter is refused, but an obfuscated font is not", async () => {
  const readEncrypted = (path) =>
    readChapters(
      { "a.xhtml": "<p>Low.</p>" },
      { extraFiles: { "META-INF/encryption.xml": `<encryption><enc:CipherReference URI="${path}"/></encryption>` } },
    );
  await expect(readEncrypted("book/a.xhtml")).rejects.toThrow("protected by DRM");
  expect(await readEncrypted("book/font.otf")).toEqual([["1", "Low."]]);
});

test("a book past the limit of unpacked size is refused", async () => {
  const body = "a".repeat(51 * 2 ** 20);
  await expect(readChapters({ "a.xhtml": body, "b.xhtml": body })).rejects.toThrow("unpacks to more than the limit");
});
