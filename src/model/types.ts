export interface ToolCall {
  id: string;
  name: string;
  /** JSON text as the model wrote it, which may be malformed. */
  arguments: string;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  toolCalls?: ToolCall[];
  toolCallId?: string;
}

export interface EngineRequest {
  messages: Message[];
  maxTokens: number;
  signal: AbortSignal;
  /** Set for a model whose thinking cannot be turned off. */
  thinking: boolean;
  /** Set after the model has repeated itself. */
  discourageRepeats: boolean;
  /** Requests temperature 0, unless `thinking` or `discourageRepeats` is set. */
  greedy?: boolean;
  stop?: string[];
  tools?: Tool[];
}

export interface Chunk {
  text?: string;
  reasoning?: boolean;
  /** Generated text outside the reply (reasoning, tool call fragments), which counts towards `maxTokens`. */
  hiddenText?: string;
  toolCalls?: ToolCall[];
  hitLimit?: boolean;
  usage?: { promptTokens: number; outputTokens: number; cachedTokens?: number };
}

/** A chat model backend that streams a reply to `messages`. */
export interface Engine {
  name: string;
  /** The active context size. It is read before every call, so an engine may update it. */
  contextTokens: number;
  server?: string;
  parallelSlots?: number;
  callsTools?: boolean;
  stream(request: EngineRequest): AsyncIterable<Chunk>;
  /** Called after each reply. Throws ContextOverflowError if the server truncated the prompt. */
  verifyPrompt?(request: EngineRequest, usage: Chunk["usage"]): Promise<void>;
  close?(): Promise<void>;
}

export interface Prompt {
  /** Identifies the call within its run, so that a resumed run reuses the stored reply. */
  key: string;
  label: string;
  maxTokens: number;
  /** The number of evidence items, in rank order. `messages` receives the count that fits the context. */
  itemCount: number;
  messages(shownCount: number): Message[];
  /** Requests temperature 0, unless the model is thinking or has looped. */
  greedy?: boolean;
  stop?: string[];
  tools?: Tool[];
  /** Returns true to abort the stream because the rest of the reply is not needed. */
  shouldStop?(text: string): boolean;
  onText?(text: string): void;
}

export interface Reply {
  text: string;
  shown: number;
  /** The reply was stopped early and may end within a sentence. */
  cutShort: boolean;
  toolCalls: ToolCall[];
}

/** The model interface that agents use. */
export interface Model {
  readonly contextTokens: number;
  ask(prompt: Prompt): Promise<Reply>;
}
