import { relative, sep } from "node:path";
import { isInside } from "../../src/documents/directory-listing.ts";
import { toSingleLine } from "../../src/text/sanitize.ts";

/** Maps each path to its path relative to its root, extended by parent directories until no two titles are equal. */
export function createDocumentTitles(roots: string[], paths: string[]): Map<string, string> {
  const entries = [...new Set(paths)].map((path) => {
    const root = roots.find((candidate) => isInside(path, candidate)) ?? path;
    return { path, segments: path.split(sep), segmentCount: relative(root, path).split(sep).length };
  });
  const formatTitle = ({ segments, segmentCount }: (typeof entries)[number]): string =>
    toSingleLine(segments.slice(-segmentCount).join(sep));
  for (;;) {
    const ambiguousEntries = [...Map.groupBy(entries, formatTitle).values()]
      .flatMap((group) => (group.length > 1 ? group : []))
      .filter(({ segments, segmentCount }) => segmentCount < segments.length);
    if (ambiguousEntries.length === 0) return new Map(entries.map((entry) => [entry.path, formatTitle(entry)]));
    for (const entry of ambiguousEntries) entry.segmentCount++;
  }
}
