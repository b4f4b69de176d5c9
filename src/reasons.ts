type NoParams = Record<string, never>;

/** The message of each reason why a page or file was not used. Codes and parameters are stored, so they are stable. */
const MESSAGES = {
  irrelevant: (_: NoParams) => "irrelevant",
  off_topic: (_: NoParams) => "off the subject",
  duplicate: ({ url }: { url?: string }) => (url ? `duplicate of ${url}` : "duplicate"),
  low_content: (_: NoParams) => "thin page",
  access_wall: (_: NoParams) => "a cookie or login wall",
  bot_check: (_: NoParams) => "a bot check",
  page_not_found: (_: NoParams) => "a “not found” page",
  unexpected_page: (_: NoParams) => "not the page that the search found",
  blocked_domain: (_: NoParams) => "blocked domain",
  outside_site: (_: NoParams) => "outside --site",
  too_old: (_: NoParams) => "older than --since",
  private_address: (_: NoParams) => "private address",
  connection_failed: ({ detail }: { detail: string }) => `no connection (${detail})`,
  download_timeout: ({ seconds }: { seconds: number }) => `not loaded within ${seconds} s`,
  http_status: ({ status }: { status: number }) => `HTTP ${status}`,
  media_type: ({ contentType }: { contentType: string }) => `not text (${contentType})`,
  unsupported_format: ({ contentType }: { contentType: string }) => `not a readable format (${contentType})`,
  unsupported_files: ({ count }: { count: number }) =>
    `${count} ${count === 1 ? "file" : "files"} of an unsupported format`,
  binary_content: (_: NoParams) => "not a text file",
  empty: (_: NoParams) => "it holds no text",
  too_large: ({ megabytes }: { megabytes: number }) => `larger than the limit of ${megabytes} MB`,
  unpacked_too_large: ({ megabytes }: { megabytes: number }) => `unpacks to more than the limit of ${megabytes} MB`,
  too_many_entries: ({ count }: { count: number }) => `an archive with more than the limit of ${count} entries`,
  too_many_attachments: ({ count }: { count: number }) => `more than the limit of ${count} attachments`,
  text_too_long: ({ count }: { count: number }) =>
    `expands to more than the limit of ${count / 1e6} million characters`,
  parse_timeout: ({ seconds }: { seconds: number }) => `not parsed within ${seconds} s`,
  parse_memory: (_: NoParams) => "too large to parse",
  encrypted: (_: NoParams) => "encrypted: it needs a password",
  encrypted_or_legacy_office: ({ extension }: { extension: string }) => `encrypted, or in the old ${extension} format`,
  encrypted_ebook: (_: NoParams) => "encrypted: the book is protected by DRM",
  encrypted_pdf: (_: NoParams) => "encrypted: it needs a password",
  encrypted_or_legacy_word: (_: NoParams) => "encrypted, or in the old .doc format",
  scanned: (_: NoParams) => "scanned: it has no text layer, so run OCR on it first",
  unread_pages: ({ count, detail }: { count: number; detail: string }) =>
    `${count} ${count === 1 ? "page" : "pages"} only, ${detail}`,
  unclosed_quote: ({ row }: { row: number }) => `a quotation mark in row ${row} is never closed`,
  damaged: ({ detail }: { detail: string }) => `damaged (${detail})`,
  /** The message of an operating system or library error. */
  system_error: ({ detail }: { detail: string }) => detail,
};

export type ReasonCode = keyof typeof MESSAGES;
type ReasonParams<Code extends ReasonCode> = Parameters<(typeof MESSAGES)[Code]>[0];

export type Reason = {
  [Code in ReasonCode]: NoParams extends ReasonParams<Code>
    ? { code: Code; params?: ReasonParams<Code> }
    : { code: Code; params: ReasonParams<Code> };
}[ReasonCode];

export const formatReason = ({ code, params }: Reason): string => MESSAGES[code]((params ?? {}) as never);
