import { extname } from "node:path";
import PostalMime, { type Attachment, decodeWords, type Email } from "postal-mime";
import { getErrorMessage } from "../../errors.ts";
import { createTableRow } from "../../text/table-row.ts";
import type { Block } from "../../types.ts";
import { ExtractionError, MAX_ATTACHMENTS } from "../limits.ts";
import { extractBlocks } from "./dom-blocks.ts";
import { parseHtmlDocument } from "./html-document.ts";
import type { ParsedDocument, Parser } from "./parser.ts";
import { readParagraphs } from "./plain-text.ts";

/** Passed in, because the format registry imports this module. */
type FindFormat = (extension: string) => { mediaType: string; loadParser(): Promise<Parser> } | undefined;

const [LF, CR] = [0x0a, 0x0d];
const SHOWN_HEADERS = ["From", "To", "Cc", "Date", "Subject"];

const getHeader = ({ headers }: Email, name: string): string =>
  decodeWords(headers.find(({ key }) => key === name.toLowerCase())?.value ?? "");

/** Moves `blocks` below `ancestors`. A page or slide is dropped, because it is no position in the message. */
function nestBlocks(blocks: Iterable<Block>, ...ancestors: string[]): Block[] {
  // The blocks of one section share one array.
  const paths = new Map<string[] | undefined, string[]>();
  return Array.from(blocks, ({ text, kind, cells, isOcr, heading, parentHeadings }) => ({
    text,
    kind,
    cells,
    isOcr,
    heading,
    parentHeadings: paths.getOrInsertComputed(parentHeadings, (path = []) => [...ancestors, ...path]),
  }));
}

/** The HTML alternative is preferred, because it keeps tables and struck-out text apart. */
function readBody({ html, text = "" }: Email): Block[] {
  const blocks = html ? extractBlocks(parseHtmlDocument(html).body) : [];
  return blocks.length > 0 ? blocks : [...readParagraphs([text.replace(/^(> ?)+/gm, "")])];
}

/** An unreadable attachment does not fail the message: it is named with the cause. */
async function readAttachment(
  { filename, mimeType, content }: Attachment,
  subject: string,
  findFormat: FindFormat,
): Promise<Block[]> {
  const name = filename ?? mimeType;
  const format = findFormat(mimeType === "message/rfc822" ? ".eml" : extname(name));
  const describeFailure = (cause: string): Block[] => [
    { text: `Attachment ${name} was not read: ${cause}.`, heading: subject },
  ];
  if (!format) return describeFailure("unsupported format");
  try {
    const parseFile = await format.loadParser();
    const { blocks } = await parseFile(new Uint8Array(content as ArrayBuffer), format.mediaType, {
      url: "",
      isFile: true,
    });
    return nestBlocks(blocks, subject, name);
  } catch (error) {
    return describeFailure(getErrorMessage(error));
  }
}

export async function parseEmail(bytes: Uint8Array, findFormat: FindFormat): Promise<ParsedDocument> {
  // A file whose lines end with CR alone would be read as one header.
  const message = bytes.includes(LF) ? bytes : bytes.map((byte) => (byte === CR ? LF : byte));
  const email = await PostalMime.parse(message, { rfc822Attachments: true });
  const headerValues = SHOWN_HEADERS.map((name) => getHeader(email, name));
  if (!headerValues.some(Boolean))
    throw new ExtractionError({ code: "damaged", params: { detail: "no From, To, Date or Subject header" } });
  const subject = email.subject ?? "";
  // Logos and other images within the body are not attachments to the reader.
  const attachments = email.attachments.filter(({ related }) => !related);
  if (attachments.length > MAX_ATTACHMENTS)
    throw new ExtractionError({ code: "too_many_attachments", params: { count: MAX_ATTACHMENTS } });
  const names = attachments.flatMap(({ filename }) => filename ?? []).join(", ");
  const parts: Block[][] = [
    [{ ...createTableRow([...headerValues, names], [...SHOWN_HEADERS, "Attachments"]), heading: subject }],
    nestBlocks(readBody(email), subject),
  ];
  for (const attachment of attachments) parts.push(await readAttachment(attachment, subject, findFormat));
  // The sender's calendar date is kept, which may differ from the date in UTC.
  const [calendarDate] = /\d\d? [a-z]{3} \d{4}/i.exec(getHeader(email, "Date")) ?? [];
  return { title: subject, date: calendarDate && `${calendarDate} UTC`, blocks: parts.flat() };
}
