import type { CommandHandler } from "../shared/invocation.ts";
import { type FlagName, MODEL_FLAGS, OUTPUT_FLAGS, RESEARCH_FLAGS } from "./flags.ts";

export interface CommandDefinition {
  /** The name and arguments, in Commander's syntax. */
  usage: string;
  description: string;
  flagNames: FlagName[];
  /** The `.env` settings that need approval before the command runs (default: all). With `[]`, `.env` is not loaded. */
  settingNames?: string[];
  /** Imports lazily, so that `--help` and the other commands do not load the handler's dependencies. */
  loadHandler(): Promise<CommandHandler>;
}

const STORE_SETTINGS = ["DOSSIER_HOME"];

/** Runs when no command is named. `usage` and `description` describe its argument. */
export const DEFAULT_COMMAND: CommandDefinition = {
  usage: "[question...]",
  description: "with none, the terminal UI opens, or stdin is read",
  flagNames: [...RESEARCH_FLAGS, ...OUTPUT_FLAGS],
  loadHandler: async () => (await import("./commands/research.ts")).runResearchCommand,
};

/** In the order of `--help`. */
export const COMMANDS: CommandDefinition[] = [
  {
    usage: "resume [id]",
    description: "continue a paused, failed or interrupted run",
    flagNames: ["answer", "search", "parallel", "agentModel", ...MODEL_FLAGS, ...OUTPUT_FLAGS],
    loadHandler: async () => (await import("./commands/research.ts")).runResumeCommand,
  },
  {
    usage: "ask [question...]",
    description: "answer from saved research",
    flagNames: ["run", "docs", "language", "evidenceTokens", ...MODEL_FLAGS, ...OUTPUT_FLAGS],
    loadHandler: async () => (await import("./commands/research.ts")).runAskCommand,
  },
  {
    usage: "list",
    description: "list the saved runs, newest first",
    flagNames: ["json", "plain"],
    settingNames: STORE_SETTINGS,
    loadHandler: async () => (await import("./commands/saved-runs.ts")).runListCommand,
  },
  {
    usage: "show <id>",
    description: "print a run's report",
    flagNames: ["steps", "json", "plain"],
    settingNames: STORE_SETTINGS,
    loadHandler: async () => (await import("./commands/saved-runs.ts")).runShowCommand,
  },
  {
    usage: "export <id>",
    description: "write a run's report as md, html or json",
    flagNames: ["format", "output"],
    settingNames: STORE_SETTINGS,
    loadHandler: async () => (await import("./commands/saved-runs.ts")).runExportCommand,
  },
  {
    usage: "delete <id>",
    description: "remove a run and all that only it used",
    flagNames: ["json"],
    settingNames: STORE_SETTINGS,
    loadHandler: async () => (await import("./commands/saved-runs.ts")).runDeleteCommand,
  },
  {
    usage: "forget <path>",
    description: "remove a file or directory, and the runs that read it, from the store",
    flagNames: ["yes", "json"],
    settingNames: STORE_SETTINGS,
    loadHandler: async () => (await import("./commands/forget.ts")).runForgetCommand,
  },
  {
    usage: "setup",
    description: "download and verify the reranker and the entailment model",
    flagNames: ["yes", "multilingual", "plain"],
    loadHandler: async () => (await import("./commands/setup.ts")).runSetupCommand,
  },
  {
    usage: "doctor",
    description: "check the store, the models, the search and tracing",
    flagNames: ["search", ...MODEL_FLAGS, "json"],
    loadHandler: async () => (await import("./commands/doctor.ts")).runDoctorCommand,
  },
  {
    usage: "trust",
    description: "approve the .env file in the current directory",
    flagNames: ["deny"],
    settingNames: [],
    loadHandler: async () => (await import("./commands/trust.ts")).runTrustCommand,
  },
  {
    usage: "langfuse <up|down>",
    description: "start or stop a local Langfuse in Docker, and trace to it",
    flagNames: [],
    loadHandler: async () => (await import("./commands/langfuse.ts")).runLangfuseCommand,
  },
  {
    usage: "mcp",
    description: "serve research over MCP on stdio; --docs and --search set the sources that calls may use",
    flagNames: ["docs", "search", "parallel", "agentModel", ...MODEL_FLAGS],
    loadHandler: async () => (await import("../mcp/server.ts")).serve,
  },
];
