import type { Database } from "better-sqlite3";

/** A JSON reviver. Format 1 marks a table row only by its text, `Header: value | Header: value`. */
function addCellText(_key: string, value: { quote?: unknown } | null): unknown {
  if (typeof value?.quote !== "string") return value;
  const [firstCell = "", secondCell] = value.quote.split("\n", 1).join().split(" | ");
  return secondCell === undefined ? value : { ...value, cellText: firstCell.split(": ").at(-1) };
}

/** Existing passages get no structure, so they are read as paragraphs. Existing citations keep their link targets. */
export function addBlockStructure(db: Database): void {
  db.function("add_cell_text", (json: string) => JSON.stringify(JSON.parse(json, addCellText)));
  db.exec(`
ALTER TABLE passages ADD COLUMN slide INTEGER;
ALTER TABLE passages ADD COLUMN sheet TEXT;
ALTER TABLE passages ADD COLUMN structure TEXT;
UPDATE reports SET report = add_cell_text(report) WHERE instr(report, ' | ') AND json_valid(report);
UPDATE sections SET section = add_cell_text(section) WHERE instr(section, ' | ') AND json_valid(section);`);
}
