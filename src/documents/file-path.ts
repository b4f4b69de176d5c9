import { isUtf8 } from "node:buffer";
import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPathBuffer, pathToFileURL } from "node:url";

const percentEncode = (bytes: Buffer): string =>
  bytes.toString("latin1").replace(/[\x80-\xff]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

const splitPath = (path: Buffer): Buffer[] =>
  path
    .toString("latin1")
    .split(sep)
    .map((segment) => Buffer.from(segment, "latin1"));

/** Segments that are not valid UTF-8 are percent-encoded, so that distinct files keep distinct paths. */
export const decodePath = (path: Buffer): string =>
  splitPath(path)
    .map((segment) => (isUtf8(segment) ? segment.toString() : percentEncode(segment)))
    .join(sep);

export function toFileUrl(path: Buffer): string {
  if (isUtf8(path)) return pathToFileURL(path.toString()).href;
  // pathToFileURL takes only strings. It encodes each Latin-1 character as two bytes, which are mapped back to one.
  return pathToFileURL(path.toString("latin1")).href.replace(/%C[23]%[89AB][\dA-F]/g, (pair) =>
    percentEncode(Buffer.from(decodeURIComponent(pair), "latin1")),
  );
}

export const toFilePath = (url: string): string => decodePath(fileURLToPathBuffer(url));

/** Resolves symbolic links in the longest prefix of `path` that exists. */
export function resolveRealPath(path: string): string {
  const absolutePath = resolve(path);
  try {
    return realpathSync(absolutePath);
  } catch {
    const parent = dirname(absolutePath);
    return parent === absolutePath ? parent : join(resolveRealPath(parent), basename(absolutePath));
  }
}
