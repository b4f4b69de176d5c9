import { readFileSync, statSync } from "node:fs";
import Database from "better-sqlite3";

/** Offsets of the write and read format versions in SQLite's file header: 1 is a rollback journal, 2 is WAL. */
const FORMAT_VERSION_OFFSETS = [18, 19];

function readCommittedBytes(file: string, isReadOnly: boolean): Buffer {
  if (!statSync(`${file}-wal`, { throwIfNoEntry: false })?.size) return readFileSync(file);
  using stack = new DisposableStack();
  const db = stack.adopt(new Database(file, { readonly: isReadOnly }), (connection) => connection.close());
  // In exclusive mode the WAL index is kept in memory and needs no disk space.
  if (!isReadOnly) db.pragma("locking_mode = EXCLUSIVE");
  db.pragma("user_version");
  return db.serialize();
}

/** An in-memory copy of `file`. SQLite cannot read a WAL database in place unless it can create the `-shm` file. */
export function openSnapshot(file: string, isReadOnly: boolean): Database.Database {
  const bytes = readCommittedBytes(file, isReadOnly);
  for (const offset of FORMAT_VERSION_OFFSETS) bytes[offset] = 1;
  return new Database(bytes.length > 0 ? bytes : ":memory:");
}

/** Makes every prepared statement that writes throw `error`, because a change to a snapshot would be lost. */
export function rejectWrites(db: Database.Database, error: Error): void {
  // `PRAGMA query_only` would report a read-only database even when the cause is a full disk.
  const prepareStatement = db.prepare.bind(db);
  db.prepare = ((sql: string) => {
    const statement = prepareStatement(sql);
    if (!statement.readonly) throw error;
    return statement;
  }) as typeof db.prepare;
}
