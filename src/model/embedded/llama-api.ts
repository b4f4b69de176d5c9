// The subset of node-llama-cpp that Dossier calls. It is installed on demand, so its type declarations are unavailable.

export interface FunctionCall {
  type: "functionCall";
  name: string;
  params: unknown;
  result: unknown;
}

export type HistoryItem =
  { type: "system" | "user"; text: string } | { type: "model"; response: (string | FunctionCall)[] };

export interface Sequence {
  nextTokenIndex: number;
  tokenMeter: { usedInputTokens: number; usedOutputTokens: number };
}

export interface Chat {
  generateResponse(
    history: HistoryItem[],
    options: object,
  ): Promise<{ functionCalls?: { functionName: string; params: unknown }[]; metadata: { stopReason: string } }>;
}

interface LoadedModel {
  createContext(options: object): Promise<{ contextSize: number; getSequence(): Sequence }>;
}

export interface LlamaApi {
  getLlama(options: object): Promise<{
    gpu: string | false;
    cpuMathCores: number;
    maxThreads: number;
    loadModel(options: { modelPath: string }): Promise<LoadedModel>;
    dispose(): Promise<void>;
  }>;
  resolveChatWrapper(model: LoadedModel, options: object): unknown;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: unknown }) => Chat;
  createModelDownloader(options: object): Promise<{ download(options: { signal: AbortSignal }): Promise<string> }>;
}
