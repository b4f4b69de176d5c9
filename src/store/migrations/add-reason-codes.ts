import type { Database } from "better-sqlite3";

/** Format 1 messages by reason code. Named groups become parameters. Frozen, so src/reasons.ts is not imported. */
const MESSAGE_PATTERNS = Object.entries({
  irrelevant: /^irrelevant$/,
  duplicate: /^duplicate(?: of (?<url>.+))?$/s,
  low_content: /^thin page$/,
  access_wall: /^a cookie or login wall$/,
  blocked_domain: /^blocked domain$/,
  outside_site: /^outside --site$/,
  too_old: /^older than --since$/,
  private_address: /^private address$/,
  connection_failed: /^no connection \((?<detail>.*)\)$/s,
  download_timeout: /^not loaded within (?<seconds>\d+) s$/,
  http_status: /^HTTP (?<status>\d+)$/,
  media_type: /^not text \((?<contentType>.*)\)$/s,
  unsupported_format: /^not a readable format \((?<contentType>.*)\)$/s,
  binary_content: /^not a text file$/,
  empty: /^it holds no text$/,
  too_large: /^larger than the limit of (?<megabytes>\d+) MB$/,
  unpacked_too_large: /^unpacks to more than the limit of (?<megabytes>\d+) MB$/,
  parse_timeout: /^not parsed within (?<seconds>\d+) s$/,
  parse_memory: /^too large to parse$/,
  encrypted_pdf: /^encrypted: it needs a password$/,
  encrypted_or_legacy_word: /^encrypted, or in the old \.doc format$/,
  scanned: /^scanned: it has no text layer, so run OCR on it first$/,
  unclosed_quote: /^a quotation mark in row (?<row>\d+) is never closed$/,
  damaged: /^damaged \((?<detail>.*)\)$/s,
});
const NUMERIC_PARAMS = new Set(["seconds", "status", "megabytes", "row"]);
const REASON_COLUMNS = [
  ["hits", "dropped"],
  ["run_pages", "dropped"],
  ["run_pages", "note"],
  ["documents", "problem"],
];

export function parseLegacyReason(message: string): { code: string; params?: Record<string, string | number> } {
  for (const [code, pattern] of MESSAGE_PATTERNS) {
    const match = pattern.exec(message);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {})
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, NUMERIC_PARAMS.has(name) ? Number(value) : value]);
    return params.length > 0 ? { code, params: Object.fromEntries(params) } : { code };
  }
  return { code: "system_error", params: { detail: message } };
}

/** A search step has a result only if its run was killed between the provider's response and saving the hits. */
function convertSearchResult(json: string): string {
  const result: { hits: { dropped?: string }[] } = JSON.parse(json);
  const hits = result.hits.map(({ dropped, ...hit }) => ({ ...hit, dropped: dropped && parseLegacyReason(dropped) }));
  return JSON.stringify({ ...result, hits });
}

/** Converts reason messages to `{code, params}` JSON, and adds `run_pages.fetched_at` and the `selections` table. */
export function addReasonCodes(db: Database): void {
  db.function("convert_reason", (message: string) => JSON.stringify(parseLegacyReason(message)));
  db.function("convert_search_result", convertSearchResult);
  for (const [table, column] of REASON_COLUMNS)
    db.exec(`UPDATE ${table} SET ${column} = convert_reason(${column}) WHERE ${column} != ''`);
  db.exec(`
UPDATE steps SET result = convert_search_result(result) WHERE key GLOB 'search *' AND result IS NOT NULL;
ALTER TABLE run_pages ADD COLUMN fetched_at INTEGER;
UPDATE run_pages SET fetched_at = coalesce(
  (SELECT step ->> 'startedAt' FROM steps WHERE steps.run_id = run_pages.run_id AND steps.key = 'read ' || run_pages.key),
  (SELECT max(created_at) FROM hits JOIN run_searches USING (search_id) JOIN searches ON searches.id = search_id
    WHERE hits.page_id = run_pages.page_id AND run_searches.run_id = run_pages.run_id));
CREATE TABLE selections (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, key TEXT NOT NULL, selection TEXT NOT NULL,
  PRIMARY KEY (run_id, key));`);
}
