import {
  accessSync,
  constants,
  fstatSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { DossierError, frontEnd } from "../../graph/index.ts";

const REASONS_BY_ERROR_CODE: Record<string, string> = {
  ENOENT: "its folder does not exist",
  ENOTDIR: "its folder is a file",
  EISDIR: "it is a folder",
};

function createOutputError(filePath: string, error: unknown): DossierError {
  if (frontEnd.isDiskFull(error))
    return new DossierError("store", `-o ${filePath} cannot be written: the disk is full.`);
  const reason = REASONS_BY_ERROR_CODE[(error as { code?: string }).code ?? ""] ?? (error as Error).message;
  return new DossierError("usage", `-o ${filePath} cannot be written: ${reason}.`);
}

/** The path that a write to `filePath` changes. Unlike `realpath`, this also resolves a dangling symlink. */
function resolveSymlinks(filePath: string): string {
  if (statSync(filePath, { throwIfNoEntry: false })) return realpathSync(filePath);
  if (!lstatSync(filePath, { throwIfNoEntry: false })) return resolve(filePath);
  return resolveSymlinks(resolve(realpathSync(dirname(filePath)), readlinkSync(filePath)));
}

/** A rename would detach a redirected stdout or stderr from its file. */
function findStandardStream(filePath: string): NodeJS.WriteStream | undefined {
  const targetStats = statSync(filePath, { throwIfNoEntry: false, bigint: true });
  return [process.stdout, process.stderr].find(({ fd }) => {
    const { dev, ino } = fstatSync(fd, { bigint: true });
    return ino !== 0n && targetStats?.dev === dev && targetStats.ino === ino;
  });
}

/** Throws if `filePath` is not writable. Does not create or modify the file. */
export function requireWritable(filePath: string | undefined): void {
  if (filePath === undefined) return;
  try {
    const stats = statSync(resolve(filePath), { throwIfNoEntry: false });
    if (stats?.isDirectory() || /[\\/]$/.test(filePath)) throw Object.assign(new Error(), { code: "EISDIR" });
    if (findStandardStream(filePath)) return;
    if (stats) accessSync(filePath, constants.W_OK);
    if (!stats || stats.isFile()) accessSync(`${dirname(resolveSymlinks(filePath))}/.`, constants.W_OK);
  } catch (error) {
    throw createOutputError(filePath, error);
  }
}

/** Throws if `filePath` is an input under `docs`, or under the `--docs` paths of the runs in `runIds`. */
export async function rejectSourceOverwrite(
  filePath: string | undefined,
  { docs = [], runIds = [], env }: { docs?: string[]; runIds?: string[]; env: Record<string, string | undefined> },
): Promise<void> {
  if (filePath === undefined || !statSync(filePath, { throwIfNoEntry: false })?.isFile()) return;
  const runOptions = await Promise.all(runIds.map((id) => frontEnd.getSavedOptions(id, { env })));
  const documentPaths = new Set([...docs, ...runOptions.flatMap((options) => options.docs ?? [])]);
  if (await frontEnd.isSourceDocument(filePath, [...documentPaths]))
    throw new DossierError(
      "usage",
      `-o ${filePath} would overwrite a source document of --docs.`,
      "Give -o another path.",
    );
}

export function writeOutput(filePath: string, text: string): void {
  try {
    const stats = statSync(filePath, { throwIfNoEntry: false });
    const stream = findStandardStream(filePath);
    if (stream) stream.write(text);
    else if (stats && !stats.isFile()) writeFileSync(filePath, text);
    else frontEnd.writeFileAtomically(resolveSymlinks(filePath), text, stats && stats.mode & 0o777);
  } catch (error) {
    throw createOutputError(filePath, error);
  }
}

export function inferFormat(filePath: string | undefined): "md" | "html" | "json" {
  const extension = extname(filePath ?? "").toLowerCase();
  return extension === ".json" ? "json" : extension.startsWith(".htm") ? "html" : "md";
}
