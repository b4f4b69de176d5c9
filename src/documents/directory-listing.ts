import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, extname, relative, resolve, sep } from "node:path";
import { DossierError, getErrorMessage } from "../errors.ts";
import { formatReason, type Reason } from "../reasons.ts";
import { decodePath } from "./file-path.ts";
import { FORMATS, findFormatByExtension } from "./formats.ts";
import { DATABASE_FILE, isInsideStore, isReportFile, isStoreSubdirectory } from "./generated-output.ts";

export interface LocalFile {
  path: string;
  /** The path for file system calls. It differs from `path` when a name is not valid UTF-8. */
  rawPath: Buffer;
  contentType: string;
  size: number;
  /** The size, timestamps and parser version. A file is reindexed when its stamp changes. */
  stamp: string;
}

export type ExclusionReason = "Dossier's own output" | "unsupported format" | "symbolic link or special file";

type UnreadableEntry = { path: string; reason: Reason };
type ExcludedEntry = { path: string; reason: ExclusionReason };
type WalkEntry = LocalFile | UnreadableEntry | ExcludedEntry;

export interface DirectoryListing {
  root: string;
  files: LocalFile[];
  unreadable: UnreadableEntry[];
  excluded: ExcludedEntry[];
}

export const isInside = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);

/** Whether `path` is inside one of `directories` with no hidden segment below it. The caller resolves symbolic links. */
export const isPathAllowed = (path: string, directories: string[]): boolean =>
  directories.some(
    (directory) =>
      isInside(resolve(path), resolve(directory)) &&
      !relative(directory, path)
        .split(sep)
        .some((segment) => segment.startsWith(".")),
  );

export function requireRealPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    throw new DossierError("usage", `--docs ${path} does not exist.`);
  }
}

const createUnreadableEntry = (path: string, error: unknown): UnreadableEntry => ({
  path,
  reason: { code: "system_error", params: { detail: getErrorMessage(error) } },
});

const isUnreadable = (entry: WalkEntry): entry is UnreadableEntry =>
  "reason" in entry && typeof entry.reason === "object";

function inspectFile(rawPath: Buffer, { allowReport }: { allowReport: boolean }): WalkEntry {
  const path = decodePath(rawPath);
  const format = findFormatByExtension(extname(path));
  if (!format) return { path, reason: "unsupported format" };
  const { mediaType: contentType, parserVersion } = format;
  try {
    const { size, mtimeMs, ctimeMs } = statSync(rawPath);
    if (!allowReport && contentType.startsWith("text/") && isReportFile(rawPath, size))
      return { path, reason: "Dossier's own output" };
    return { path, rawPath, contentType, size, stamp: `${size} ${mtimeMs} ${ctimeMs} ${parserVersion}` };
  } catch (error) {
    return createUnreadableEntry(path, error);
  }
}

/** Symbolic links are not followed: a target inside the directory is listed anyway, and one outside was not selected. */
function* walkDirectory(directory: Buffer): Generator<WalkEntry> {
  const prefix = directory.toString().endsWith(sep) ? directory : Buffer.concat([directory, Buffer.from(sep)]);
  try {
    for (const entry of readdirSync(directory, { withFileTypes: true, encoding: "buffer" })) {
      const rawPath = Buffer.concat([prefix, entry.name]);
      const path = decodePath(rawPath);
      if (/^(\.|~\$|node_modules$)/.test(basename(path)) || basename(path).startsWith(DATABASE_FILE)) continue;
      if (entry.isFile()) yield inspectFile(rawPath, { allowReport: false });
      else if (!entry.isDirectory()) yield { path, reason: "symbolic link or special file" };
      else if (isStoreSubdirectory(path)) yield { path, reason: "Dossier's own output" };
      else yield* walkDirectory(rawPath);
    }
  } catch (error) {
    yield createUnreadableEntry(decodePath(directory), error);
  }
}

function* walkRoot(root: string): Generator<WalkEntry> {
  if (!statSync(root).isDirectory()) yield inspectFile(Buffer.from(root), { allowReport: true });
  else if (isInsideStore(root)) yield { path: root, reason: "Dossier's own output" };
  else yield* walkDirectory(Buffer.from(root));
}

export function listDocuments(path: string): DirectoryListing {
  const listing: DirectoryListing = { root: requireRealPath(path), files: [], unreadable: [], excluded: [] };
  for (const entry of walkRoot(listing.root)) {
    if ("stamp" in entry) listing.files.push(entry);
    else if (isUnreadable(entry)) listing.unreadable.push(entry);
    else listing.excluded.push(entry);
  }
  return listing;
}

/** Walks each path only as far as its first document. */
export function requireDocuments(paths: string[]): void {
  for (const path of paths) {
    const root = requireRealPath(path);
    if (walkRoot(root).some((entry) => "stamp" in entry)) continue;
    const unreadable = walkRoot(root).find(isUnreadable);
    if (unreadable)
      throw new DossierError("usage", `--docs ${path} cannot be read: ${formatReason(unreadable.reason)}.`);
    throw new DossierError(
      "usage",
      `--docs ${path} holds no document.`,
      `Dossier reads ${FORMATS.flatMap(({ extensions }) => extensions).join(", ")}, and skips its own output unless --docs names the file.`,
    );
  }
}
