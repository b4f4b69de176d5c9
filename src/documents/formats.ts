import { findTesseract } from "./ocr-context.ts";
import type { Parser } from "./parsers/parser.ts";

export interface DocumentFormat {
  extensions: string[];
  /** The media type of a local file with one of `extensions`. It must match `mediaTypePattern`. */
  mediaType: string;
  /** Matches the Content-Type values that select this format. */
  mediaTypePattern: RegExp;
  /** Selects this format regardless of the media type. `prefix` is the first 1024 bytes, decoded as Latin-1. */
  matchesContent?(prefix: string, isFile: boolean): boolean;
  /** If true, content with a NUL character is rejected as binary. */
  rejectsBinary?: boolean;
  /** Increment it when the parser or chunking changes this format's passages, so that unchanged files are reindexed. */
  parserVersion: number;
  loadParser(): Promise<Parser>;
}

const PLAIN_TEXT: DocumentFormat = {
  extensions: [".txt"],
  mediaType: "text/plain",
  mediaTypePattern: /^text\/plain$/,
  rejectsBinary: true,
  parserVersion: 2,
  loadParser: async () => (await import("./parsers/plain-text.ts")).parsePlainTextFile,
};

/** The first matching format is used. */
export const FORMATS: DocumentFormat[] = [
  {
    extensions: [".pdf"],
    mediaType: "application/pdf",
    mediaTypePattern: /pdf/,
    matchesContent: (prefix) => /^\s*%PDF-/.test(prefix),
    // Installing tesseract changes the version too, so that the scanned pages of indexed files are read.
    get parserVersion() {
      return findTesseract() ? 2.5 : 2;
    },
    loadParser: async () => (await import("./parsers/pdf/parse-pdf.ts")).parsePdf,
  },
  {
    extensions: [".docx"],
    mediaType: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    mediaTypePattern: /wordprocessingml/,
    parserVersion: 2,
    loadParser: async () => (await import("./parsers/docx.ts")).parseDocx,
  },
  {
    extensions: [".xlsx", ".xlsm"],
    mediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    mediaTypePattern: /spreadsheetml/,
    parserVersion: 1,
    loadParser: async () => (await import("./parsers/xlsx.ts")).parseXlsx,
  },
  {
    extensions: [".pptx"],
    mediaType: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    mediaTypePattern: /presentationml/,
    parserVersion: 1,
    loadParser: async () => (await import("./parsers/pptx.ts")).parsePptx,
  },
  {
    extensions: [".odt"],
    mediaType: "application/vnd.oasis.opendocument.text",
    mediaTypePattern: /opendocument\.text/,
    parserVersion: 1,
    loadParser: async () => (await import("./parsers/odt.ts")).parseOdt,
  },
  {
    extensions: [".eml"],
    mediaType: "message/rfc822",
    mediaTypePattern: /^message\/rfc822/,
    parserVersion: 1,
    loadParser: async () => {
      const { parseEmail } = await import("./parsers/email.ts");
      return (bytes) => parseEmail(bytes, findFormatByExtension);
    },
  },
  {
    extensions: [".html", ".htm"],
    mediaType: "text/html",
    mediaTypePattern: /html/,
    matchesContent: (prefix, isFile) => !isFile && /<(!doctype )?html/i.test(prefix),
    parserVersion: 2,
    loadParser: async () => (await import("./parsers/html.ts")).parseHtmlPage,
  },
  {
    extensions: [".epub"],
    mediaType: "application/epub+zip",
    mediaTypePattern: /epub/,
    parserVersion: 1,
    loadParser: async () => (await import("./parsers/epub.ts")).parseEpub,
  },
  {
    extensions: [".md", ".markdown"],
    mediaType: "text/markdown",
    mediaTypePattern: /^text\/.*markdown/,
    rejectsBinary: true,
    parserVersion: 2,
    loadParser: async () => (await import("./parsers/markdown.ts")).parseMarkdownFile,
  },
  PLAIN_TEXT,
  {
    extensions: [".csv", ".tsv"],
    mediaType: "text/csv",
    mediaTypePattern: /^text\/.*csv/,
    rejectsBinary: true,
    parserVersion: 2,
    loadParser: async () => (await import("./parsers/csv.ts")).parseCsv,
  },
];

export const findFormatByExtension = (extension: string): DocumentFormat | undefined =>
  FORMATS.find(({ extensions }) => extensions.includes(extension.toLowerCase()));

/** An empty or unregistered textual `contentType` selects plain text. */
export function detectFormat(bytes: Uint8Array, contentType: string, isFile = false): DocumentFormat | undefined {
  const prefix = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  return (
    FORMATS.find((format) => format.mediaTypePattern.test(contentType) || format.matchesContent?.(prefix, isFile)) ??
    (/^$|^text\/|json|xml/.test(contentType) ? PLAIN_TEXT : undefined)
  );
}
