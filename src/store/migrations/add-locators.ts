import type { Database } from "better-sqlite3";

export function addLocators(db: Database): void {
  db.exec(`
ALTER TABLE passages ADD COLUMN row_number INTEGER;
ALTER TABLE passages ADD COLUMN chapter TEXT;
ALTER TABLE passages ADD COLUMN is_ocr INTEGER;`);
}
