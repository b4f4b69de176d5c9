import { once } from "node:events";
import { buildLibraryArgs, runWithMcpClient, startTerminalUi } from "./clients.ts";
import { CLI_PATH, measureNodeProcess } from "./node-process.ts";

type Env = Record<string, string>;

/** Maps each interface that supports a feature to a function that invokes it. */
export type Job = Partial<Record<"command" | "terminal UI" | "library" | "MCP", (env: Env) => Promise<unknown>>>;

const createCliTask = (args: string[]) => (env: Env) => measureNodeProcess([CLI_PATH, ...args], env);
const createLibraryTask = (expression: string) => (env: Env) => measureNodeProcess(buildLibraryArgs(expression), env);

/** For each entry of `script`, waits for `text` and then types `keys`. */
const createTerminalTask = (args: string[], script: [text: string, keys?: string][]) => async (env: Env) => {
  const { child, measureWaitMs, hasText } = startTerminalUi(args.map((word) => `'${word}'`).join(" "), env);
  for (const [text, keys = ""] of script) {
    await measureWaitMs(text);
    if (!hasText(text)) throw new Error(`The terminal UI never showed "${text}".`);
    child.stdin.write(keys);
  }
  child.stdin.end("\u0003");
  await once(child, "close");
};

const createMcpTask =
  (name: string, args: Record<string, unknown>, flags: string[] = []) =>
  (env: Env) =>
    runWithMcpClient(flags, env, async (client) => {
      const { isError, content } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(JSON.stringify(content));
    });

export function createResearchJob(question: string, options: { depth?: string; docs?: string[] } = {}): Job {
  const docs = options.docs?.flatMap((path) => ["--docs", path]) ?? [];
  const args = [question, ...docs, ...(options.depth ? ["--depth", options.depth] : [])];
  return {
    command: createCliTask(args),
    "terminal UI": createTerminalTask(args, [["citations"]]),
    library: createLibraryTask(`dossier.research(${JSON.stringify(question)}, ${JSON.stringify(options)})`),
    MCP: createMcpTask("deep_research", { question, ...options }, docs),
  };
}

/** The library and MCP serve all runs from one process, as their users would. */
export function createParallelJob(questions: string[]): Job {
  const createParallelTask = (interfaceName: keyof Job) => (env: Env) =>
    Promise.all(questions.map((question) => createResearchJob(question)[interfaceName]?.(env)));
  return {
    command: createParallelTask("command"),
    "terminal UI": createParallelTask("terminal UI"),
    library: createLibraryTask(
      `Promise.all(${JSON.stringify(questions)}.map((question) => dossier.research(question)))`,
    ),
    MCP: (env) =>
      runWithMcpClient([], env, (client) =>
        Promise.all(questions.map((question) => client.callTool({ name: "deep_research", arguments: { question } }))),
      ),
  };
}

export const createAskJob = (question: string): Job => ({
  command: createCliTask(["ask", question]),
  "terminal UI": createTerminalTask(["ask"], [["saved research", question], [question, "\r"], ["citations"]]),
  library: createLibraryTask(`dossier.ask(${JSON.stringify(question)})`),
  MCP: createMcpTask("ask_research", { question }),
});

export const createListJob = (): Job => ({
  command: createCliTask(["list"]),
  "terminal UI": createTerminalTask(["resume"], [["Question"]]),
  library: createLibraryTask("dossier.list()"),
  MCP: createMcpTask("list_research", {}),
});

/** `takeRunId` returns a different ID per call, because a run can be resumed or deleted only once. */
export const createResumeJob = (takeRunId: () => string): Job => ({
  command: (env) => createCliTask(["resume", takeRunId(), "--answer", "yes"])(env),
  "terminal UI": (env) => createTerminalTask(["resume", takeRunId(), "--answer", "yes"], [["citations"]])(env),
  library: (env) => createLibraryTask(`dossier.resume("${takeRunId()}", { answer: "yes" })`)(env),
  MCP: (env) => createMcpTask("resume_research", { id: takeRunId(), answer: "yes" })(env),
});

export const createShowJob = (id: string): Job => ({
  command: createCliTask(["show", id]),
  "terminal UI": createTerminalTask(["resume", id], [["citations"]]),
  library: createLibraryTask(`dossier.show("${id}")`),
  MCP: (env) => runWithMcpClient([], env, (client) => client.readResource({ uri: `dossier://reports/${id}` })),
});

export const createExportJob = (id: string): Job => ({
  command: createCliTask(["export", id, "--format", "html"]),
  library: createLibraryTask(`dossier.exportRun("${id}", "html")`),
});

export const createDeleteJob = (takeRunId: () => string): Job => ({
  command: (env) => createCliTask(["delete", takeRunId()])(env),
  library: (env) => createLibraryTask(`dossier.deleteRun("${takeRunId()}")`)(env),
});
