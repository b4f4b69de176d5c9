import type { Database } from "better-sqlite3";

/** Format 1. */
export function createTables(db: Database): void {
  db.exec(`
CREATE TABLE runs (
  id TEXT PRIMARY KEY, question TEXT NOT NULL, status TEXT NOT NULL, created_at TEXT NOT NULL,
  options TEXT NOT NULL, own_sources TEXT NOT NULL, ms INTEGER NOT NULL DEFAULT 0, write_now INTEGER NOT NULL DEFAULT 0,
  clarification TEXT, error TEXT);
CREATE TABLE reports (run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE, report TEXT NOT NULL);
CREATE TABLE steering (run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, note TEXT NOT NULL);
CREATE TABLE steps (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, key TEXT NOT NULL, step TEXT NOT NULL, result TEXT,
  PRIMARY KEY (run_id, key));
CREATE TABLE sections (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, position INTEGER NOT NULL, section TEXT NOT NULL,
  PRIMARY KEY (run_id, position));

CREATE TABLE pages (
  id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL, hash TEXT NOT NULL, title TEXT NOT NULL, date TEXT,
  UNIQUE (url, hash));
CREATE TABLE passages (
  id INTEGER PRIMARY KEY AUTOINCREMENT, page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
  position INTEGER NOT NULL, heading TEXT NOT NULL, pdf_page INTEGER, text TEXT NOT NULL);
CREATE INDEX passages_by_page ON passages (page_id, position);
CREATE VIRTUAL TABLE passage_index USING fts5(
  text, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');
CREATE TABLE documents (
  path TEXT PRIMARY KEY, stamp TEXT NOT NULL, page_id INTEGER REFERENCES pages, problem TEXT);
CREATE INDEX documents_by_page ON documents (page_id);

CREATE TABLE searches (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, created_at INTEGER NOT NULL);
CREATE INDEX searches_by_key ON searches (key, created_at);
CREATE TABLE hits (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE, rank INTEGER NOT NULL, url TEXT NOT NULL,
  title TEXT NOT NULL, snippet TEXT NOT NULL, date TEXT, page_id INTEGER REFERENCES pages, dropped TEXT,
  PRIMARY KEY (search_id, rank));
CREATE INDEX hits_by_page ON hits (page_id);
CREATE TABLE run_searches (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, query TEXT NOT NULL,
  search_id INTEGER REFERENCES searches, error TEXT, PRIMARY KEY (run_id, query));
CREATE INDEX run_searches_by_search ON run_searches (search_id);
CREATE TABLE run_pages (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, key TEXT NOT NULL, url TEXT NOT NULL,
  page_id INTEGER REFERENCES pages, used INTEGER NOT NULL, dropped TEXT, note TEXT, PRIMARY KEY (run_id, key));
CREATE INDEX run_pages_by_page ON run_pages (page_id);`);
}
