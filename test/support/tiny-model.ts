import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { basename } from "node:path";
import { onTestFinished, vi } from "vitest";
import { MODEL_CATALOG } from "../../src/inference/catalog.ts";
import { createTempDirectory, startServer } from "./test-environment.ts";

const HIDDEN_SIZE = 128;
const LAYER_COUNT = 2;
const SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"];
export const WORDS = "the tower is tall lamp ferry keeper island museum red".split(" ");

/** `tensors` maps each name to `{ dtype, shape, bytes }`. */
export function encodeSafetensors(tensors) {
  let offset = 0;
  const header = { __metadata__: { format: "pt" } };
  for (const [name, { dtype, shape, bytes }] of tensors) {
    header[name] = { dtype, shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
  }
  const json = JSON.stringify(header);
  const headerBytes = Buffer.from(json + " ".repeat(-Buffer.byteLength(json) & 7));
  const lengthPrefix = Buffer.alloc(8);
  lengthPrefix.writeBigUInt64LE(BigInt(headerBytes.length));
  return Buffer.concat([lengthPrefix, headerBytes, ...[...tensors.values()].map(({ bytes }) => bytes)]);
}

function createWeights(modelType, labelCount, dtype) {
  const tensors = new Map();
  let seed = 7;
  const generateRandom = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647 - 0.5;
  };
  const addTensor = (name, shape, mean = 0) => {
    const length = shape.reduce((product, size) => product * size);
    const values = (dtype === "F16" ? Float16Array : Float32Array).from(
      { length },
      () => mean + 0.4 * generateRandom(),
    );
    tensors.set(name, { dtype, shape, bytes: new Uint8Array(values.buffer) });
  };
  const addLinear = (name, outputSize = HIDDEN_SIZE, inputSize = HIDDEN_SIZE) => {
    addTensor(`${name}.weight`, [outputSize, inputSize]);
    addTensor(`${name}.bias`, [outputSize]);
  };
  const addLayerNorm = (prefix) => {
    addTensor(`${prefix}.LayerNorm.weight`, [HIDDEN_SIZE], 1);
    addTensor(`${prefix}.LayerNorm.bias`, [HIDDEN_SIZE]);
  };
  const [root, projection, pooler, classifier] = {
    bert: ["bert", "", "bert.pooler.dense", "classifier"],
    "xlm-roberta": ["roberta", "", "classifier.dense", "classifier.out_proj"],
    "deberta-v2": ["deberta", "_proj", "pooler.dense", "classifier"],
  }[modelType];
  for (const [table, rowCount] of Object.entries({ word: 16, position: 514, token_type: 2 }))
    addTensor(`${root}.embeddings.${table}_embeddings.weight`, [rowCount, HIDDEN_SIZE]);
  addTensor(`${root}.encoder.rel_embeddings.weight`, [32, HIDDEN_SIZE]);
  addLayerNorm(`${root}.embeddings`);
  addLayerNorm(`${root}.encoder`);
  for (let layer = 0; layer < LAYER_COUNT; layer++) {
    const prefix = `${root}.encoder.layer.${layer}`;
    for (const part of ["query", "key", "value"]) addLinear(`${prefix}.attention.self.${part}${projection}`);
    addLinear(`${prefix}.attention.output.dense`);
    addLinear(`${prefix}.intermediate.dense`, 2 * HIDDEN_SIZE);
    addLinear(`${prefix}.output.dense`, HIDDEN_SIZE, 2 * HIDDEN_SIZE);
    addLayerNorm(`${prefix}.attention.output`);
    addLayerNorm(`${prefix}.output`);
  }
  addLinear(pooler);
  addLinear(classifier, labelCount);
  return encodeSafetensors(tensors);
}

const TOKENIZER = {
  added_tokens: SPECIAL_TOKENS.map((content, id) => ({ id, content, special: true })),
  normalizer: null,
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries([...SPECIAL_TOKENS, ...WORDS].map((token, id) => [token, id])),
  },
};

/** Returns the Hugging Face files of a two-layer classifier with seeded random weights. */
export const createTinyModel = ({ modelType = "bert", labels = ["LABEL_0"], dtype = "F32" } = {}) => ({
  "config.json": JSON.stringify({
    model_type: modelType,
    hidden_size: HIDDEN_SIZE,
    num_hidden_layers: LAYER_COUNT,
    num_attention_heads: 4,
    layer_norm_eps: 1e-7,
    pad_token_id: 0,
    position_buckets: 16,
    max_position_embeddings: 512,
    id2label: { ...labels },
  }),
  "tokenizer.json": JSON.stringify(TOKENIZER),
  "tokenizer_config.json": "{}",
  "model.safetensors": createWeights(modelType, labels.length, dtype),
});

export const createModelSpec = (repository, files) => ({
  repository,
  license: "MIT",
  revision: "r1",
  files: Object.entries(files).map(([name, content]) => ({
    name,
    size: Buffer.byteLength(content),
    sha256: createHash("sha256").update(content).digest("hex"),
  })),
});

export const listCachedFiles = ({ DOSSIER_MODEL_CACHE }) =>
  globSync(["*/*/*", "*/*/.*"], { cwd: DOSSIER_MODEL_CACHE })
    .map((path) => basename(path))
    .sort();

/** Starts a loopback model hub. The returned `env` selects it and an empty cache. */
export async function startModelHub(handleRequest) {
  const requestPaths = [];
  const { url } = await startServer((exchange) => {
    requestPaths.push(exchange.url.pathname);
    return handleRequest(exchange);
  });
  return { requestPaths, env: { HF_ENDPOINT: url, DOSSIER_MODEL_CACHE: createTempDirectory() } };
}

/** Replaces this process's catalog with tiny models until the test ends, and serves them. */
export function serveTinyCatalog() {
  const filesByTask = {
    reranker: createTinyModel(),
    entailment: createTinyModel({ labels: ["contradiction", "entailment", "neutral"] }),
  };
  for (const group of Object.keys(MODEL_CATALOG)) {
    const specs = Object.entries(filesByTask).map(([task, files]) => [
      task,
      createModelSpec(`${group}/${task}`, files),
    ]);
    const spy = vi.spyOn(MODEL_CATALOG, group, "get").mockReturnValue(Object.fromEntries(specs));
    onTestFinished(() => spy.mockRestore());
  }
  return startModelHub(({ url: { pathname }, response }) =>
    response.end(filesByTask[pathname.split("/")[2]][basename(pathname)]),
  );
}
