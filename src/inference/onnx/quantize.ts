import { open } from "node:fs/promises";
import { join } from "node:path";
import type { StoredTensor } from "./graph-builder.ts";

/** One scale for each block preserves accuracy at 8 bits. With one scale per tensor, DeBERTa's outputs are wrong. */
export const BLOCK_SIZE = 128;
const ZERO_LEVEL = 128;
const MAX_LEVEL = 127;

export function quantizeBlocks(weights: Float32Array): { levels: Uint8Array; scales: Float32Array } {
  const levels = new Uint8Array(weights.length);
  const scales = new Float32Array(weights.length / BLOCK_SIZE);
  for (let start = 0; start < weights.length; start += BLOCK_SIZE) {
    let maxMagnitude = 0;
    for (let index = start; index < start + BLOCK_SIZE; index++)
      maxMagnitude = Math.max(maxMagnitude, Math.abs(weights[index] as number));
    const scale = maxMagnitude / MAX_LEVEL || 1;
    scales[start / BLOCK_SIZE] = scale;
    for (let index = start; index < start + BLOCK_SIZE; index++)
      levels[index] = Math.round((weights[index] as number) / scale) + ZERO_LEVEL;
  }
  return { levels, scales };
}

async function readFloats(directory: string, { file, dataType, offset, length }: StoredTensor): Promise<Float32Array> {
  await using handle = await open(join(directory, file));
  const { buffer } = await handle.read(new Uint8Array(length), 0, length, offset);
  return dataType === "F16" ? new Float32Array(new Float16Array(buffer.buffer)) : new Float32Array(buffer.buffer);
}

/** Returns the bytes of `outputFile`, which holds the encoder's matrices in 8 bits, and adds its contents to `tensors`. */
export async function quantizeEncoder(
  directory: string,
  tensors: Map<string, StoredTensor>,
  outputFile: string,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let offset = 0;
  const appendTensor = (name: string, dataType: StoredTensor["dataType"], shape: number[], bytes: Uint8Array): void => {
    tensors.set(name, { file: outputFile, dataType, shape, offset, length: bytes.length });
    chunks.push(bytes);
    offset += bytes.length;
  };
  for (const [name, tensor] of [...tensors]) {
    const [rowCount = 0, columnCount] = tensor.shape;
    if (!name.includes(".encoder.layer.") || !columnCount) continue;
    const { levels, scales } = quantizeBlocks(await readFloats(directory, tensor));
    const blockCount = columnCount / BLOCK_SIZE;
    appendTensor(`${name}.levels`, "U8", [rowCount, blockCount, BLOCK_SIZE], levels);
    appendTensor(`${name}.scales`, "F32", [rowCount, blockCount], new Uint8Array(scales.buffer));
  }
  return Buffer.concat(chunks);
}
