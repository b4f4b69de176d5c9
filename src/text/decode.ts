import { isUtf8 } from "node:buffer";
import { detect } from "chardet";
import iconv, { type Encoding } from "iconv-lite";

const CHUNK_BYTES = 32_768;
const SAMPLE_BYTES = 262_144;

/** Limits the input of encoding detection to the start, which has any BOM, and the first non-ASCII region. */
function sampleBytes(bytes: Uint8Array): Uint8Array {
  if (bytes.length <= 2 * SAMPLE_BYTES) return bytes;
  const nonAsciiIndex = bytes.findIndex((byte) => byte > 0x7f);
  // An offset that is a multiple of 4 preserves the alignment of UTF-16 and UTF-32 code units.
  const offset = Math.max(SAMPLE_BYTES, nonAsciiIndex - (nonAsciiIndex % 4));
  return Buffer.concat([bytes.subarray(0, SAMPLE_BYTES), bytes.subarray(offset, offset + SAMPLE_BYTES)]);
}

/** Returns true if `bytes` are UTF-8 but for stray bytes. Other encodings form valid sequences only by chance. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const nonAsciiText = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes).replace(/\p{ASCII}+/gu, "");
  const validCount = nonAsciiText.replaceAll("\ufffd", "").length;
  const invalidCount = nonAsciiText.length - validCount;
  return nonAsciiText.startsWith("\ufeff") || (validCount > 2 * (invalidCount - 1) && validCount > 0);
}

/** Detects the encoding of `bytes` that declare none. UTF-8 skips the slow statistical detection. */
export function detectEncoding(bytes: Uint8Array): string {
  if (isUtf8(bytes)) return "UTF-8";
  const sample = sampleBytes(bytes);
  return isMostlyUtf8(sample) ? "UTF-8" : (detect(sample) ?? "windows-1252");
}

/** Decodes `bytes` incrementally, so that the whole text is never held as one string. */
export function* decodeChunks(bytes: Uint8Array): Generator<string, void> {
  const decoder = iconv.getDecoder(detectEncoding(bytes) as Encoding);
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES)
    yield decoder.write(Buffer.from(bytes.subarray(offset, offset + CHUNK_BYTES)));
  yield decoder.end() ?? "";
}

export const decodeText = (bytes: Uint8Array): string => [...decodeChunks(bytes)].join("");
