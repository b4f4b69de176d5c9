import type { Database } from "better-sqlite3";

/**
 * Format 1 does not record which provider returned a page, so every page of a run with a custom source is private.
 * Such a run also wrote its queries from those pages, even if it had a public provider.
 */
export function addVisibility(db: Database): void {
  db.exec(`
ALTER TABLE pages ADD COLUMN visibility TEXT NOT NULL DEFAULT 'public';
ALTER TABLE hits ADD COLUMN visibility TEXT NOT NULL DEFAULT 'public';
ALTER TABLE runs ADD COLUMN query_scope TEXT NOT NULL DEFAULT 'public';
UPDATE runs SET query_scope = 'documents' WHERE options ->> 'docs' IS NOT NULL AND options ->> '$.search[0]' IS NULL;
UPDATE runs SET query_scope = 'sources' WHERE own_sources != '[]';
UPDATE hits SET visibility = 'private'
  WHERE search_id IN (SELECT search_id FROM run_searches JOIN runs ON runs.id = run_id WHERE own_sources != '[]');
UPDATE pages SET visibility = 'private' WHERE url LIKE 'file:%'
  OR id IN (SELECT page_id FROM hits WHERE visibility = 'private')
  OR id IN (SELECT page_id FROM run_pages JOIN runs ON runs.id = run_id WHERE own_sources != '[]');`);
}
