import { open } from "node:fs/promises";
import { basename } from "node:path";
import type { StoredTensor } from "./graph-builder.ts";

interface HeaderEntry {
  dtype: StoredTensor["dataType"];
  shape: number[];
  data_offsets: [number, number];
}

const LENGTH_PREFIX_BYTES = 8;

/** Reads the header of a safetensors file: its length as a 64-bit integer, then JSON. */
export async function readTensorIndex(path: string): Promise<Map<string, StoredTensor>> {
  await using file = await open(path);
  const { size: fileSize } = await file.stat();
  const readBytes = async (offset: number, length: number): Promise<Buffer> => {
    requireRange(offset + length);
    return (await file.read(Buffer.alloc(length), 0, length, offset)).buffer;
  };
  function requireRange(endOffset: number): void {
    if (endOffset > fileSize) throw new Error(`${path} is truncated or corrupt: offset ${endOffset} exceeds its size`);
  }
  const headerLength = Number((await readBytes(0, LENGTH_PREFIX_BYTES)).readBigUInt64LE());
  const header = await readBytes(LENGTH_PREFIX_BYTES, headerLength);
  const { __metadata__, ...entries }: Record<string, HeaderEntry> = JSON.parse(header.toString());
  const dataOffset = LENGTH_PREFIX_BYTES + headerLength;
  const tensors = new Map<string, StoredTensor>();
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
    const [start, end] = data_offsets;
    requireRange(dataOffset + end);
    tensors.set(name, {
      file: basename(path),
      dataType: dtype,
      shape,
      offset: dataOffset + start,
      length: end - start,
    });
  }
  return tensors;
}
