import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { writeFileAtomically } from "../../atomic-write.ts";
import type { TextPair } from "../../types.ts";
import type { EncoderConfig } from "./encoder-graph.ts";
import { createInputs, type EncodedPair } from "./encoder-inputs.ts";

/** The logit of each label. */
export type Logits = Record<string, number>;

export type Classify = (pairs: TextPair[]) => Promise<Logits[]>;

export interface ClassifierOptions {
  /** Contains the model's Hugging Face files. */
  directory: string;
  /** Replaces the cached graph and quantized weights, which have no pinned hash. */
  forceCompile?: boolean;
}

/** Both names change whenever the graph or the quantization does, since the files are cached. */
const GRAPH_FILE = "graph-1.onnx";
const QUANTIZED_FILE = "weights-1.int8";
const MAX_PAIR_TOKENS = 512;
const MAX_BATCH_TOKENS = 512;

/** Derives the graph from the publisher's files, once. The graph is written last, so it marks a complete build. */
async function compileModel(directory: string, config: EncoderConfig): Promise<void> {
  const [{ GraphBuilder }, { buildEncoder }, { quantizeEncoder }, { readTensorIndex }] = await Promise.all([
    import("./graph-builder.ts"),
    import("./encoder-graph.ts"),
    import("./quantize.ts"),
    import("./safetensors.ts"),
  ]);
  const tensors = await readTensorIndex(join(directory, "model.safetensors"));
  writeFileAtomically(join(directory, QUANTIZED_FILE), await quantizeEncoder(directory, tensors, QUANTIZED_FILE));
  const graph = new GraphBuilder(tensors);
  writeFileAtomically(join(directory, GRAPH_FILE), graph.encodeModel(buildEncoder(graph, config)));
}

/** Indexes of `pairs`, grouped by length to minimize padding. */
function groupIntoBatches(pairs: EncodedPair[]): number[][] {
  const batches: number[][] = [];
  for (const [index, { ids }] of [...pairs.entries()].sort(([, a], [, b]) => a.ids.length - b.ids.length)) {
    const lastBatch = batches.at(-1);
    if (lastBatch && (lastBatch.length + 1) * ids.length <= MAX_BATCH_TOKENS) lastBatch.push(index);
    else batches.push([index]);
  }
  return batches;
}

export async function loadClassifier(
  { directory, forceCompile }: ClassifierOptions,
  threadCount: number,
): Promise<Classify> {
  const readJson = async (name: string) => JSON.parse(await readFile(join(directory, name), "utf8"));
  const config: EncoderConfig = await readJson("config.json");
  if (forceCompile || !existsSync(join(directory, GRAPH_FILE))) await compileModel(directory, config);
  const tokenizer = new Tokenizer(await readJson("tokenizer.json"), await readJson("tokenizer_config.json"));
  const session = await InferenceSession.create(join(directory, GRAPH_FILE), {
    intraOpNumThreads: threadCount,
    logSeverityLevel: 4,
    // Spinning threads would take cores from the chat model.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  const labels = Object.values(config.id2label);
  return async (pairs) => {
    const encodedPairs = pairs.map(([first, second]) =>
      tokenizer.encode(first, {
        text_pair: second,
        return_token_type_ids: true,
        truncation: true,
        max_length: MAX_PAIR_TOKENS,
      }),
    );
    const results: Logits[] = [];
    for (const batch of groupIntoBatches(encodedPairs)) {
      const inputs = Object.entries(
        createInputs(
          batch.flatMap((index) => encodedPairs[index] ?? []),
          config,
        ),
      );
      const feeds = inputs.map(([name, { data, shape }]) => [name, new Tensor(data as Float32Array, shape)]);
      const [logits] = Object.values(await session.run(Object.fromEntries(feeds)));
      for (const [row, index] of batch.entries())
        results[index] = Object.fromEntries(
          labels.map((label, column) => [label, Number(logits?.data[row * labels.length + column])]),
        );
    }
    if (!results.flatMap(Object.values).every(Number.isFinite))
      throw new Error(`The model in ${directory} returned a logit that is not finite`);
    return results;
  };
}
