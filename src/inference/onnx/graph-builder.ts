import protobuf from "protobufjs";

/** The fields of the ONNX format that the graphs use, with their field numbers. */
const SCHEMA = `syntax = "proto2";
message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated OperatorSet operatorSets = 8; }
message OperatorSet { optional string domain = 1; optional int64 version = 2; }
message Graph { repeated Node nodes = 1; optional string name = 2; repeated Tensor initializers = 5;
  repeated Value inputs = 11; repeated Value outputs = 12; }
message Node { repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
  repeated Attribute attributes = 5; optional string domain = 7; }
message Attribute { optional string name = 1; optional float float = 2; optional int64 int = 3; repeated int64 ints = 8;
  optional int32 type = 20; }
message Tensor { repeated int64 shape = 1; optional int32 dataType = 2; repeated float floats = 4; repeated int64 ints = 7;
  optional string name = 8; repeated Entry externalData = 13; optional int32 location = 14; }
message Entry { optional string key = 1; optional string value = 2; }
message Value { optional string name = 1; optional Type type = 2; }
message Type { optional TensorType tensor = 1; }
message TensorType { optional int32 dataType = 1; }`;

export const DATA_TYPES = { F32: 1, U8: 2, I32: 6, I64: 7, F16: 10 };
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 };
const EXTERNAL_LOCATION = 1;

/** A tensor in `file`, which is in the graph's directory. `offset` and `length` are in bytes. */
export interface StoredTensor {
  file: string;
  dataType: keyof typeof DATA_TYPES;
  shape: number[];
  offset: number;
  length: number;
}

type Attributes = Record<string, number | number[]>;

function encodeAttribute([name, value]: [string, number | number[]]): object {
  const field = Array.isArray(value) ? "ints" : Number.isInteger(value) ? "int" : "float";
  return { name, [field]: value, type: ATTRIBUTE_TYPES[field] };
}

/** Builds an ONNX model whose weights stay in external files. Methods return the name of a graph value. */
export class GraphBuilder {
  private readonly nodes: object[] = [];
  private readonly inputs: object[] = [];
  private readonly initializers = new Map<string, object>();
  private readonly tensors: Map<string, StoredTensor>;

  constructor(tensors: Map<string, StoredTensor>) {
    this.tensors = tensors;
  }

  addInput(name: string, dataType: number): string {
    this.inputs.push({ name, type: { tensor: { dataType } } });
    return name;
  }

  /** `operator` may start with its domain, as in "com.microsoft/BiasGelu". */
  addNode(operator: string, inputs: string[], attributes: Attributes = {}): string {
    const [name, domain] = operator.split("/").reverse();
    const output = `${name}_${this.nodes.length}`;
    const encodedAttributes = Object.entries(attributes).map(encodeAttribute);
    this.nodes.push({ operator: name, domain, inputs, outputs: [output], attributes: encodedAttributes });
    return output;
  }

  addIntegers(ints: number[], shape = [ints.length]): string {
    const name = `ints ${ints} of ${shape}`;
    this.initializers.set(name, { name, dataType: DATA_TYPES.I64, shape, ints });
    return name;
  }

  addScalar(value: number): string {
    const name = `float ${value}`;
    this.initializers.set(name, { name, dataType: DATA_TYPES.F32, floats: [value] });
    return name;
  }

  getTensor(name: string): StoredTensor {
    const tensor = this.tensors.get(name);
    if (!tensor) throw new Error(`The weights contain no tensor "${name}"`);
    return tensor;
  }

  /** A stored tensor, with F16 cast to F32. With `rows`, only those rows are converted, so a large table stays memory-mapped. */
  addWeight(name: string, rows?: string): string {
    const { file, dataType, shape, offset, length } = this.getTensor(name);
    const externalData = Object.entries({ location: file, offset, length }).map(([key, value]) => ({
      key,
      value: String(value),
    }));
    this.initializers.set(name, {
      name,
      dataType: DATA_TYPES[dataType],
      shape,
      externalData,
      location: EXTERNAL_LOCATION,
    });
    const selectedRows = rows ? this.addNode("Gather", [name, rows]) : name;
    return dataType !== "F16" ? selectedRows : this.addNode("Cast", [selectedRows], { to: DATA_TYPES.F32 });
  }

  encodeModel(output: string): Uint8Array {
    const graph = {
      name: "classifier",
      nodes: this.nodes,
      initializers: [...this.initializers.values()],
      inputs: this.inputs,
      outputs: [{ name: output, type: { tensor: { dataType: DATA_TYPES.F32 } } }],
    };
    const operatorSets = [{ version: 17 }, { domain: "com.microsoft", version: 1 }];
    return protobuf.parse(SCHEMA).root.lookupType("Model").encode({ irVersion: 8, graph, operatorSets }).finish();
  }
}
