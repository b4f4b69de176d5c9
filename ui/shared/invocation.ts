import type { RunOptions } from "../../graph/index.ts";

export interface Flags extends RunOptions {
  answer?: string;
  run?: string;
  format?: "md" | "html" | "json";
  steps?: boolean;
  deny?: boolean;
  yes?: boolean;
  multilingual?: boolean;
  output?: string;
  json?: boolean;
  events?: boolean;
  plain?: boolean;
  quiet?: boolean;
}

/** The parsed command line and environment that a command receives. */
export interface Invocation {
  /** The positional arguments, joined with spaces: a question, a run ID, a path or an action. */
  subject: string | undefined;
  flags: Flags;
  env: Record<string, string | undefined>;
  /** Warnings from loading `.env`. */
  warnings: string[];
}

/** Runs a command and returns its exit code. */
export type CommandHandler = (invocation: Invocation) => Promise<number>;
