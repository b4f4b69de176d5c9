import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { writeFileAtomically } from "../atomic-write.ts";
import { createStoreError, DossierError, getErrorCode, isDiskFull, isWriteDenied } from "../errors.ts";
import { MIGRATIONS } from "./migrations.ts";
import { openSnapshot, rejectWrites } from "./snapshot.ts";

export type Db = Database.Database;

const DOSSIER_ENTRY_PATTERN = /^(dossier\.sqlite|langfuse\.env|runs$|engine$|models$|trust$)/;

function applyMigrations(db: Db, file: string): void {
  const getSchemaVersion = (): number => db.pragma("user_version", { simple: true }) as number;
  if (getSchemaVersion() > MIGRATIONS.length) {
    throw new DossierError("store", `${file} was written by a newer Dossier.`, "Upgrade Dossier to open it.");
  }
  if (getSchemaVersion() === MIGRATIONS.length) return;
  db.transaction(() => {
    for (const applyMigration of MIGRATIONS.slice(getSchemaVersion())) applyMigration(db);
    db.pragma(`user_version = ${MIGRATIONS.length}`);
  }).immediate();
}

/** SQLite does not wait for other processes while a new file switches to WAL. */
function switchToWriteAheadLog(db: Db, remainingRetries = 200): void {
  try {
    db.pragma("journal_mode = WAL");
  } catch (error) {
    if (remainingRetries === 0 || (error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    switchToWriteAheadLog(db, remainingRetries - 1);
  }
}

function openWritableDatabase(home: string, file: string): Db {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // A directory with unrelated entries keeps its mode. Dossier's files in it are owner-only in both cases.
  if (readdirSync(home).every((name) => DOSSIER_ENTRY_PATTERN.test(name))) chmodSync(home, 0o700);
  const db = new Database(file, { timeout: 30_000 });
  try {
    chmodSync(file, 0o600);
    switchToWriteAheadLog(db);
    db.pragma("foreign_keys = ON");
    db.pragma("secure_delete = ON");
    applyMigrations(db, file);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** SQLite omits the errno when it cannot create or write a file, so a test write in `home` retrieves it. */
function findRootCause(error: unknown, home: string): unknown {
  if (!/^SQLITE_(CANTOPEN|IOERR_WRITE)/.test(getErrorCode(error))) return error;
  const probePath = join(home, `dossier.sqlite-probe-${process.pid}`);
  try {
    writeFileAtomically(probePath, " ".repeat(4096));
    rmSync(probePath);
    return error;
  } catch (writeError) {
    return writeError;
  }
}

/** On a full disk or a read-only file system, returns a snapshot that can be read and whose writes throw the cause. */
export function openDatabase(home: string): Db {
  const file = join(home, "dossier.sqlite");
  try {
    return openWritableDatabase(home, file);
  } catch (error) {
    if (error instanceof DossierError) throw error;
    const cause = findRootCause(error, home);
    const storeError = createStoreError(cause, file);
    if (!existsSync(file) || !(isDiskFull(cause) || isWriteDenied(cause))) throw storeError;
    try {
      const snapshot = openSnapshot(file, isWriteDenied(cause));
      applyMigrations(snapshot, file);
      rejectWrites(snapshot, storeError);
      return snapshot;
    } catch (snapshotError) {
      throw snapshotError instanceof DossierError ? snapshotError : storeError;
    }
  }
}
