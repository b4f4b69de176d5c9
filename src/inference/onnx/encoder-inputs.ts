import type { EncoderConfig } from "./encoder-graph.ts";

export interface EncodedPair {
  ids: number[];
  token_type_ids: number[];
}

export interface InputTensor {
  data: Int32Array | Float32Array;
  shape: number[];
}

const MASKED_SCORE = -1e9;

/** DeBERTa keeps short distances exact and groups long ones logarithmically. */
function computeBucket(distance: number, bucketCount: number, maxDistance: number): number {
  const exactRange = bucketCount / 2;
  if (Math.abs(distance) <= exactRange) return distance;
  const logRatio = Math.log(Math.abs(distance) / exactRange) / Math.log((maxDistance - 1) / exactRange);
  return Math.sign(distance) * (Math.ceil(logRatio * (exactRange - 1)) + exactRange);
}

/** The rows of the relative-position table that `length` tokens use, and each token pair's offset into their scores. */
function createRelativeInputs(length: number, config: EncoderConfig): Record<string, InputTensor> {
  const { position_buckets: bucketCount = 0, max_position_embeddings: maxDistance } = config;
  const width = 2 * length - 1;
  const positions = Int32Array.from(
    { length: width },
    (_, index) => bucketCount + computeBucket(index - (length - 1), bucketCount, maxDistance),
  );
  const [queryOffsets, keyOffsets] = [new Int32Array(length * length), new Int32Array(length * length)];
  for (let query = 0; query < length; query++) {
    for (let key = 0; key < length; key++) {
      const column = query - key + length - 1;
      queryOffsets[query * length + key] = query * width + column;
      keyOffsets[query * length + key] = key * width + column;
    }
  }
  return {
    positions: { data: positions, shape: [width] },
    queryOffsets: { data: queryOffsets, shape: [length, length] },
    keyOffsets: { data: keyOffsets, shape: [length, length] },
  };
}

/** Pads `batch` to its longest pair and returns the inputs of the graph that `buildEncoder` makes. */
export function createInputs(batch: EncodedPair[], config: EncoderConfig): Record<string, InputTensor> {
  const length = Math.max(...batch.map(({ ids }) => ids.length));
  const shape = [batch.length, length];
  const tokens = new Int32Array(batch.length * length).fill(config.pad_token_id);
  const segments = new Int32Array(tokens.length);
  const mask = new Float32Array(tokens.length).fill(MASKED_SCORE);
  for (const [row, { ids, token_type_ids }] of batch.entries()) {
    tokens.set(ids, row * length);
    if (config.model_type === "bert") segments.set(token_type_ids, row * length);
    mask.fill(0, row * length, row * length + ids.length);
  }
  const commonInputs = { tokens: { data: tokens, shape }, mask: { data: mask, shape: [batch.length, 1, 1, length] } };
  if (config.model_type === "deberta-v2") return { ...commonInputs, ...createRelativeInputs(length, config) };
  // RoBERTa counts positions from after its padding index.
  const firstPosition = config.model_type === "bert" ? 0 : config.pad_token_id + 1;
  const positions = Int32Array.from({ length }, (_, index) => firstPosition + index);
  return { ...commonInputs, segments: { data: segments, shape }, positions: { data: positions, shape: [length] } };
}
