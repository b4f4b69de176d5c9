import { DATA_TYPES, type GraphBuilder } from "./graph-builder.ts";
import { BLOCK_SIZE } from "./quantize.ts";

/** The fields of a model's config.json that determine its graph. */
export interface EncoderConfig {
  model_type: "bert" | "xlm-roberta" | "deberta-v2";
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps: number;
  pad_token_id: number;
  position_buckets?: number;
  max_position_embeddings: number;
  id2label: Record<string, string>;
}

/** The tensor name components of each architecture. */
const TENSOR_NAMES = {
  bert: { root: "bert", projection: "", pooler: "bert.pooler.dense", classifier: "classifier" },
  "xlm-roberta": { root: "roberta", projection: "", pooler: "classifier.dense", classifier: "classifier.out_proj" },
  "deberta-v2": { root: "deberta", projection: "_proj", pooler: "pooler.dense", classifier: "classifier" },
};

const INT8_ACCURACY_LEVEL = 4;

/** Adds a transformer encoder with a classification head, and returns its logits. `createInputs` makes the inputs. */
export function buildEncoder(graph: GraphBuilder, config: EncoderConfig): string {
  const { root, projection, pooler, classifier } = TENSOR_NAMES[config.model_type];
  const isDeberta = config.model_type === "deberta-v2";
  const headCount = config.num_attention_heads;
  const headSize = config.hidden_size / headCount;
  const addNode = graph.addNode.bind(graph);
  const addReshape = (value: string, shape: number[]): string => addNode("Reshape", [value, graph.addIntegers(shape)]);
  const addBias = (value: string, name: string): string => addNode("Add", [value, graph.addWeight(`${name}.bias`)]);
  const addLayerNorm = (value: string, name: string): string =>
    addNode("LayerNormalization", [value, graph.addWeight(`${name}.weight`), graph.addWeight(`${name}.bias`)], {
      epsilon: config.layer_norm_eps,
    });
  const addFloatLinear = (value: string, name: string): string =>
    addBias(addNode("MatMul", [value, addNode("Transpose", [graph.addWeight(`${name}.weight`)])]), name);
  const addLinear = (value: string, name: string): string => {
    const [N = 0, K = 0] = graph.getTensor(`${name}.weight`).shape;
    const inputs = [value, graph.addWeight(`${name}.weight.levels`), graph.addWeight(`${name}.weight.scales`)];
    const attributes = { K, N, bits: 8, block_size: BLOCK_SIZE, accuracy_level: INT8_ACCURACY_LEVEL };
    return addBias(addNode("com.microsoft/MatMulNBits", inputs, attributes), name);
  };
  const splitHeads = (value: string, perm: number[]): string =>
    addNode("Transpose", [addReshape(value, [0, 0, headCount, headSize])], { perm });
  const addMatMul = (first: string, second: string): string => addNode("MatMul", [first, second]);

  const addIndexInput = (name: string): string => graph.addInput(name, DATA_TYPES.I32);
  const addEmbedding = (table: string, rows: string): string =>
    graph.addWeight(`${root}.embeddings.${table}_embeddings.weight`, rows);
  const [tokens, positions] = [addIndexInput("tokens"), addIndexInput("positions")];
  const mask = graph.addInput("mask", DATA_TYPES.F32);
  const embeddings = isDeberta
    ? addEmbedding("word", tokens)
    : addNode("Sum", [
        addEmbedding("word", tokens),
        addEmbedding("position", positions),
        addEmbedding("token_type", addIndexInput("segments")),
      ]);
  const offsets = isDeberta ? [addIndexInput("queryOffsets"), addIndexInput("keyOffsets")] : [];
  const relativeEmbeddings =
    isDeberta &&
    addReshape(addLayerNorm(graph.addWeight(`${root}.encoder.rel_embeddings.weight`), `${root}.encoder.LayerNorm`), [
      1,
      -1,
      config.hidden_size,
    ]);

  const addAttention = (hidden: string, prefix: string): string => {
    const [queryName = "", keyName = "", valueName = ""] = ["query", "key", "value"].map(
      (part) => `${prefix}.${part}${projection}`,
    );
    const [query, key] = [queryName, keyName].map((name) => splitHeads(addLinear(hidden, name), [0, 2, 1, 3])) as [
      string,
      string,
    ];
    const terms = [addMatMul(query, addNode("Transpose", [key], { perm: [0, 1, 3, 2] }))];
    // DeBERTa adds the content-to-position and position-to-content attention scores.
    if (relativeEmbeddings) {
      for (const [index, [content, name]] of (
        [
          [query, keyName],
          [key, queryName],
        ] as const
      ).entries()) {
        const table = splitHeads(addLinear(relativeEmbeddings, name), [0, 2, 1, 3]);
        const positionRows = addNode("Transpose", [addNode("Gather", [table, positions], { axis: 2 })], {
          perm: [0, 1, 3, 2],
        });
        terms.push(
          addNode("Gather", [addReshape(addMatMul(content, positionRows), [0, 0, -1]), offsets[index] ?? ""], {
            axis: 2,
          }),
        );
      }
    }
    const scores = addNode("Mul", [
      terms.reduce((sum, term) => addNode("Add", [sum, term])),
      graph.addScalar(1 / Math.sqrt(headSize * terms.length)),
    ]);
    const context = addMatMul(
      addNode("Softmax", [addNode("Add", [scores, mask])]),
      splitHeads(addLinear(hidden, valueName), [0, 2, 1, 3]),
    );
    return addReshape(addNode("Transpose", [context], { perm: [0, 2, 1, 3] }), [0, 0, -1]);
  };
  const addResidual = (value: string, residual: string, prefix: string): string =>
    addLayerNorm(addNode("Add", [addLinear(value, `${prefix}.dense`), residual]), `${prefix}.LayerNorm`);
  const selectFirstToken = (value: string): string => addNode("Gather", [value, graph.addIntegers([0])], { axis: 1 });

  let hidden = addLayerNorm(embeddings, `${root}.embeddings.LayerNorm`);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const prefix = `${root}.encoder.layer.${layer}`;
    // The head reads only the first token, so the last layer skips the others.
    const selectTokens = layer === config.num_hidden_layers - 1 ? selectFirstToken : (value: string): string => value;
    hidden = addResidual(
      selectTokens(addAttention(hidden, `${prefix}.attention.self`)),
      selectTokens(hidden),
      `${prefix}.attention.output`,
    );
    hidden = addResidual(
      addNode("com.microsoft/Gelu", [addLinear(hidden, `${prefix}.intermediate.dense`)]),
      hidden,
      `${prefix}.output`,
    );
  }
  return addFloatLinear(
    addNode(isDeberta ? "com.microsoft/Gelu" : "Tanh", [addFloatLinear(hidden, pooler)]),
    classifier,
  );
}
