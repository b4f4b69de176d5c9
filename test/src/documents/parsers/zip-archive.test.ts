import * as fc from "fast-check";
import { strToU8, Zip, ZipDeflate, zipSync } from "fflate";
import { expect, test } from "vitest";
import { MAX_ZIP_ENTRIES, MB } from "../../../../src/documents/limits.ts";
import { ZipArchive } from "../../../../src/documents/parsers/zip-archive.ts";

test("reads back stored and deflated entries", async () => {
  const names = fc.stringMatching(/^[a-zé語]{1,8}\.xml$/);
  const files = fc.dictionary(names, fc.uint8Array({ maxLength: 20_000, size: "large" }), { maxKeys: 5 });
  await fc.assert(
    fc.property(files, fc.constantFrom(0, 6), (contents, level) => {
      const archive = new ZipArchive(zipSync(contents, { level }));
      expect(archive.listNames()).toEqual(Object.keys(contents));
      for (const name of archive.listNames()) expect(Buffer.compare(archive.readBytes(name), contents[name])).toBe(0);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("an archive nested in a streamed entry adds no entries", () => {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const files = { "chart.xlsx": zipSync({ "a.xml": strToU8("inner") }), "a.xml": strToU8("outer") };
  for (const [name, content] of Object.entries(files)) {
    const entry = new ZipDeflate(name, { level: 0 });
    zip.add(entry);
    entry.push(content, true);
  }
  zip.end();
  expect(new ZipArchive(Buffer.concat(chunks)).readText("a.xml")).toBe("outer");
});

test("refuses an entry that unpacks past the limit although it declares a small size", () => {
  const bytes = Buffer.from(zipSync({ "a.xml": new Uint8Array(2 * MB) }));
  bytes.writeUInt32LE(10, 22);
  bytes.writeUInt32LE(10, bytes.lastIndexOf("PK\x01\x02") + 24);
  expect(() => new ZipArchive(bytes, MB).readBytes("a.xml")).toThrow("unpacks to more than the limit of 1 MB");
});

test("refuses too many entries, and names a missing one", () => {
  const entries = Array.from({ length: MAX_ZIP_ENTRIES + 1 }, (_, index) => [`${index}.xml`, new Uint8Array()]);
  expect(() => new ZipArchive(zipSync(Object.fromEntries(entries), { level: 0 }))).toThrow("limit of 10000 entries");
  expect(() => new ZipArchive(zipSync({})).readText("a.xml")).toThrow("the archive has no entry a.xml");
});
