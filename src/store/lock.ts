import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { DossierError } from "../errors.ts";

// The lock is the operating system's lock on an empty file, taken through SQLite because that works on every platform.
// It is released when its process exits, so it cannot become stale and needs no process ID.
const getLockPath = (runDirectory: string): string => join(runDirectory, ".lock");
const isBusyError = (error: unknown): boolean => (error as { code?: string }).code === "SQLITE_BUSY";

/** Disposing the result releases the lock; a second disposal has no effect. */
export function lockRun(runDirectory: string): Disposable {
  mkdirSync(runDirectory, { recursive: true, mode: 0o700 });
  const lock = new Database(getLockPath(runDirectory), { timeout: 100 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    return { [Symbol.dispose]: () => void lock.close() };
  } catch (error) {
    lock.close();
    if (!isBusyError(error)) throw error;
    throw new DossierError(
      "locked",
      `Run ${basename(runDirectory)} is already running.`,
      "Wait for it to end, or stop it first.",
    );
  }
}

export function isLocked(runDirectory: string): boolean {
  if (!existsSync(getLockPath(runDirectory))) return false;
  const lock = new Database(getLockPath(runDirectory), { timeout: 0, readonly: true });
  try {
    lock.pragma("user_version");
    return false;
  } catch (error) {
    return isBusyError(error);
  } finally {
    lock.close();
  }
}
