import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Replaces `path` with the complete `text`, or throws and leaves it unchanged.
 * write-file-atomic ignores a short write, so on a nearly full disk it renames a truncated file into place.
 */
export function writeFileAtomically(path: string, text: string | Uint8Array, mode?: number): void {
  const temporaryPath = join(dirname(path), `.dossier-${randomUUID()}.tmp`);
  try {
    writeFileSync(temporaryPath, text, { flag: "wx", flush: true, mode });
    // The umask applies to the mode of a new file.
    if (mode !== undefined) chmodSync(temporaryPath, mode);
    renameSync(temporaryPath, path);
  } catch (error) {
    if (existsSync(temporaryPath)) rmSync(temporaryPath);
    throw error;
  }
}
