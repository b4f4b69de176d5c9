import { Inflate, unzipSync } from "fflate";
import { ExtractionError, MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES, MB } from "../limits.ts";

const LOCAL_HEADER_SIGNATURE = Buffer.from("PK\x03\x04", "latin1");
const LOCAL_HEADER_BYTES = 30;
/** Deflate expands a slice by a factor of at most 1032. */
const SLICE_BYTES = 8192;

interface ZipEntry {
  data: Buffer;
  isDeflated: boolean;
}

/** Locates the compressed data of each entry. fflate does not expose it, and its own extraction trusts declared sizes. */
function listEntries(buffer: Buffer): Map<string, ZipEntry> {
  const directory = new Map<string, { size: number; compression: number }>();
  let entryCount = 0;
  unzipSync(buffer, {
    filter: (entry) => {
      if (++entryCount > MAX_ZIP_ENTRIES)
        throw new ExtractionError({ code: "too_many_entries", params: { count: MAX_ZIP_ENTRIES } });
      directory.set(entry.name, entry);
      return false;
    },
  });
  const entries = new Map<string, ZipEntry>();
  let offset = buffer.indexOf(LOCAL_HEADER_SIGNATURE);
  while (offset >= 0 && entries.size < directory.size) {
    const nameStart = offset + LOCAL_HEADER_BYTES;
    const nameEnd = nameStart + buffer.readUInt16LE(offset + 26);
    const start = nameEnd + buffer.readUInt16LE(offset + 28);
    const name = buffer.toString("utf8", nameStart, nameEnd);
    // fflate decodes a name without the UTF-8 flag as Latin-1.
    const record = directory.get(name) ?? directory.get(buffer.toString("latin1", nameStart, nameEnd));
    const end = start + (record?.size ?? 0);
    if (record) entries.set(name, { data: buffer.subarray(start, end), isDeflated: record.compression !== 0 });
    offset = buffer.indexOf(LOCAL_HEADER_SIGNATURE, end);
  }
  return entries;
}

/** Unpacks entries on demand. It counts the bytes that they really unpack to, because declared sizes may be false. */
export class ZipArchive {
  private readonly entries: Map<string, ZipEntry>;
  private readonly maxUnpackedBytes: number;
  private unpackedBytes = 0;

  /** `maxUnpackedBytes` limits the sum over all reads, so that repeated references to one entry count too. */
  constructor(bytes: Uint8Array, maxUnpackedBytes = MAX_UNPACKED_BYTES) {
    this.entries = listEntries(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
    this.maxUnpackedBytes = maxUnpackedBytes;
  }

  listNames(): string[] {
    return [...this.entries.keys()];
  }

  hasEntry(name: string): boolean {
    return this.entries.has(name);
  }

  /** Yields the content of entry `name` in chunks. Throws if the archive has no such entry. */
  *readChunks(name: string): Generator<Uint8Array, void> {
    const entry = this.entries.get(name);
    if (!entry) throw new Error(`the archive has no entry ${name}`);
    const chunks: Uint8Array[] = [];
    const inflater = entry.isDeflated ? new Inflate((chunk) => void chunks.push(chunk)) : undefined;
    for (let offset = 0; offset < entry.data.length; offset += SLICE_BYTES) {
      const slice = entry.data.subarray(offset, offset + SLICE_BYTES);
      if (inflater) inflater.push(slice, offset + SLICE_BYTES >= entry.data.length);
      else chunks.push(slice);
      for (const chunk of chunks.splice(0)) {
        this.unpackedBytes += chunk.length;
        if (this.unpackedBytes > this.maxUnpackedBytes)
          throw new ExtractionError({ code: "unpacked_too_large", params: { megabytes: this.maxUnpackedBytes / MB } });
        yield chunk;
      }
    }
  }

  readBytes(name: string): Uint8Array {
    return Buffer.concat([...this.readChunks(name)]);
  }

  /** Decodes entry `name` as UTF-8. */
  readText(name: string): string {
    return new TextDecoder().decode(this.readBytes(name));
  }
}
