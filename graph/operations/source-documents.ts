import { existsSync, statSync } from "node:fs";
import { listDocuments } from "../../src/documents/directory-listing.ts";

/** Whether the indexer reads `file` under one of `documentPaths`. Inodes are compared, so links match too. */
export function isSourceDocument(file: string, documentPaths: string[]): boolean {
  const target = statSync(file, { bigint: true });
  return documentPaths
    .filter((path) => existsSync(path))
    .flatMap((path) => listDocuments(path).files)
    .some(({ rawPath }) => {
      const source = statSync(rawPath, { bigint: true, throwIfNoEntry: false });
      return source?.dev === target.dev && source.ino === target.ino;
    });
}
