import { type Command, Option } from "commander";
import { frontEnd } from "../../graph/index.ts";
import type { Flags } from "../shared/invocation.ts";

const FLAGS = {
  depth: ["--depth <depth>", "quick, standard (the default) or deep"],
  maxRounds: ["--max-rounds <n>", "most rounds of research"],
  clarify: ["--no-clarify", "never ask what the question means"],
  review: ["--review", "approve or change the plan before anything is searched"],
  search: ["--search <names>", frontEnd.describeProviders()],
  docs: ["--docs <path>", "research these files or folders; add --search to use the web too"],
  site: ["--site <domain>", "use only these sites"],
  block: ["--block <domain>", "never use these sites"],
  since: ["--since <date>", "drop pages older than 2025-06-30, 2025, 30d, 6m or 1y"],
  language: ["--language <language>", "the report's language (default: the question's)"],
  words: ["--words <n>", "the report's length in words"],
  agent: ["--agent", "let the researcher call tools itself"],
  agentModel: ["--agent-model <name>", "another model for --agent"],
  maxSteps: ["--max-steps <n>", "most tool steps for --agent (default: 20)"],
  evidenceTokens: ["--evidence-tokens <n>", "evidence shown for each section (default: by context and speed)"],
  parallel: ["--parallel <n>", "sections written side by side"],
  model: ["--model <name>", "the model; with --embedded, a Hugging Face name or a .gguf file"],
  baseUrl: ["--base-url <url>", "an OpenAI-compatible server"],
  context: ["--context <tokens>", "context size in tokens; sets it on Ollama and LM Studio"],
  embedded: ["--embedded", "download and run an engine and a model, with no server"],
  answer: ["--answer <text>", "the answer to the run's question, or an option's number"],
  run: ["--run <id>", "answer from this run alone"],
  format: ["--format <format>", "the format"],
  steps: ["--steps", "draw the run's timeline, with times and tokens"],
  yes: ["--yes", "do not ask for confirmation"],
  multilingual: ["--multilingual", "also download the models for languages other than English"],
  deny: ["--deny", "ignore the settings that need approval, and stop asking"],
  output: ["-o, --output <file>", "write the report to a file (.md, .html or .json)"],
  json: ["--json", "print the result as one JSON object"],
  events: ["--events", "print each event as a line of JSON"],
  plain: ["--plain", "no terminal UI: the report on stdout, progress on stderr"],
  quiet: ["-q, --quiet", "print no progress"],
} satisfies Record<keyof Flags, [string, string]>;

export type FlagName = keyof typeof FLAGS;

const REPEATABLE_FLAGS: FlagName[] = ["search", "docs", "site", "block"];
export const MODEL_FLAGS: FlagName[] = ["model", "baseUrl", "context", "embedded"];
export const OUTPUT_FLAGS: FlagName[] = ["output", "json", "events", "plain", "quiet"];
export const RESEARCH_FLAGS = (Object.keys(FLAGS) as FlagName[]).slice(0, Object.keys(FLAGS).indexOf("answer"));

export function addFlags(command: Command, names: FlagName[]): Command {
  for (const name of names) {
    const option = new Option(...FLAGS[name]);
    if (REPEATABLE_FLAGS.includes(name))
      option.argParser((value: string, previousValues: string[] = []) => [...previousValues, value]);
    if (name === "format") option.choices(["md", "html", "json"]);
    if (name === "events") option.conflicts("json");
    command.addOption(option);
  }
  return command;
}
