import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { formatReason } from "../../../../src/reasons.ts";
import { addReasonCodes, parseLegacyReason } from "../../../../src/store/migrations/add-reason-codes.ts";
import { createTables } from "../../../../src/store/migrations/create-tables.ts";

const CODE_BY_MESSAGE = {
  irrelevant: "irrelevant",
  duplicate: "duplicate",
  "duplicate of https://a.example/x": "duplicate",
  "thin page": "low_content",
  "a cookie or login wall": "access_wall",
  "blocked domain": "blocked_domain",
  "outside --site": "outside_site",
  "older than --since": "too_old",
  "private address": "private_address",
  "no connection (read (2) failed)": "connection_failed",
  "not loaded within 15 s": "download_timeout",
  "HTTP 404": "http_status",
  "not text (image/png)": "media_type",
  "not a readable format (application/zip)": "unsupported_format",
  "not a text file": "binary_content",
  "it holds no text": "empty",
  "larger than the limit of 30 MB": "too_large",
  "unpacks to more than the limit of 100 MB": "unpacked_too_large",
  "not parsed within 20 s": "parse_timeout",
  "too large to parse": "parse_memory",
  "encrypted: it needs a password": "encrypted_pdf",
  "encrypted, or in the old .doc format": "encrypted_or_legacy_word",
  "scanned: it has no text layer, so run OCR on it first": "scanned",
  "a quotation mark in row 3 is never closed": "unclosed_quote",
  "damaged (line 1\nline 2)": "damaged",
  "EACCES: permission denied": "system_error",
};

test.each(Object.entries(CODE_BY_MESSAGE))("%j becomes %s and formats to the same text", (message, expectedCode) => {
  const reason = parseLegacyReason(message);
  expect([reason.code, formatReason(reason)]).toEqual([expectedCode, message]);
});

test("any message formats to the same text after conversion", async () => {
  const messageParts = fc.tuple(
    fc.constantFrom("", "damaged (", "duplicate of "),
    fc.string(),
    fc.constantFrom("", ")"),
  );
  const property = fc.asyncProperty(messageParts, async (parts) => {
    expect(formatReason(parseLegacyReason(parts.join("")))).toBe(parts.join(""));
  });
  await fc.assert(property, { seed: 1 });
});

test("the migration converts every reason column and journaled hit, and fills in fetch times", () => {
  const db = new Database(":memory:");
  onTestFinished(() => db.close());
  createTables(db);
  db.exec(`
    INSERT INTO runs (id, question, status, created_at, options, own_sources) VALUES ('r', 'q', 'failed', '', '{}', '[]');
    INSERT INTO pages VALUES (1, 'b', '', '', NULL);
    INSERT INTO searches VALUES (1, '', 500);
    INSERT INTO run_searches VALUES ('r', 'q', 1, NULL);
    INSERT INTO hits VALUES (1, 0, 'b', '', '', NULL, 1, NULL), (1, 1, 'c', '', '', NULL, NULL, 'outside --site');
    INSERT INTO run_pages VALUES ('r', 'a', 'a', NULL, 0, 'irrelevant', 'HTTP 404'), ('r', 'b', 'b', 1, 1, NULL, NULL);
    INSERT INTO documents VALUES ('scan.pdf', '', NULL, 'it holds no text');
    INSERT INTO steps VALUES ('r', 'read a', '{"startedAt":700}', NULL),
      ('r', 'search x', '{}', '{"hits":[{"url":"d","dropped":"blocked domain"},{"url":"e"}]}');`);
  addReasonCodes(db);
  const selectJson = (column, table) =>
    db
      .prepare(`SELECT ${column} FROM ${table} ORDER BY rowid`)
      .pluck()
      .all()
      .map((json) => JSON.parse(json));
  expect(selectJson("dropped", "hits")).toEqual([null, { code: "outside_site" }]);
  expect(selectJson("dropped", "run_pages")).toEqual([{ code: "irrelevant" }, null]);
  expect(selectJson("note", "run_pages")).toEqual([{ code: "http_status", params: { status: 404 } }, null]);
  expect(selectJson("fetched_at", "run_pages")).toEqual([700, 500]);
  expect(selectJson("problem", "documents")).toEqual([{ code: "empty" }]);
  expect(selectJson("result", "steps")).toEqual([
    null,
    { hits: [{ url: "d", dropped: { code: "blocked_domain" } }, { url: "e" }] },
  ]);
});
