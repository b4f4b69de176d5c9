import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FOOTERS_BY_LANGUAGE } from "../language/report-labels.ts";

export const DATABASE_FILE = "dossier.sqlite";
const STORE_SUBDIRECTORIES = ["runs", "engine", "models"];
const TAIL_BYTES = 16_384;

/** In every language, the footer of the word-overlap check contains four counts and a dagger. */
const OVERLAP_FOOTER = String.raw`(?=[^\n]*†)(?:[^\d\n]*\d+(?!\d)){4}[^\d\n]*`;
const createFooterPattern = (template: string): string => template.split("{}").map(RegExp.escape).join(String.raw`\d+`);
const FOOTER = `(?:${[OVERLAP_FOOTER, ...Object.values(FOOTERS_BY_LANGUAGE).map(createFooterPattern)].join("|")})`;
// A report ends with its source list and its footer.
const REPORT_ENDINGS = [
  new RegExp(String.raw`\n\d+\. \[[^\n]*\n\n\*${FOOTER}\*\s*$`),
  new RegExp(String.raw`</ol>\n<footer>${FOOTER}</footer>\n</main></body>\n</html>\s*$`),
];

/** Whether the file is a Markdown or HTML report that Dossier wrote. */
export function isReportFile(path: Buffer, size: number): boolean {
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, tail, { position: size - tail.length });
  } finally {
    closeSync(descriptor);
  }
  // Every file of a directory is tested in every run, and few end like a report.
  if (!/(\*|<\/html>)\s*$/.test(tail.subarray(-256).toString("latin1"))) return false;
  const text = tail.toString().replaceAll("\r\n", "\n");
  return REPORT_ENDINGS.some((ending) => ending.test(text));
}

/** Matches only the store's subdirectories, because DOSSIER_HOME may also contain user files. */
export const isStoreSubdirectory = (directory: string): boolean =>
  STORE_SUBDIRECTORIES.includes(basename(directory)) && existsSync(join(dirname(directory), DATABASE_FILE));

export const isInsideStore = (directory: string): boolean =>
  isStoreSubdirectory(directory) || (dirname(directory) !== directory && isInsideStore(dirname(directory)));
