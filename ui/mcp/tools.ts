import type { CallToolResult, InputRequiredResult, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ask, frontEnd, list, type ResearchOptions, type RunResult, show } from "../../graph/index.ts";
import { type AccessPolicy, assertResumeAllowed, describeSources, resolveSources } from "./access.ts";
import { buildInputRequired, elicitAnswer, readRetry } from "./elicitation.ts";
import { buildAnswerReply, buildListReply, buildRunReply, isStructuredByDefault } from "./replies.ts";
import { createToolCall, sendEvent, type ToolCall } from "./tool-call.ts";
import { waitForJob } from "./wait-for-job.ts";

export interface ToolDependencies {
  /** `folders` makes the library hide every run over other documents. */
  options: Omit<ResearchOptions, "docs" | "search"> & { folders: string[] };
  policy: AccessPolicy;
  jobs: frontEnd.JobManager;
  onJobEnd(): void;
  optionsSchema: Awaited<ReturnType<typeof frontEnd.loadRunOptionsSchema>>;
  era: "legacy" | "modern";
}

const structuredSchema = z
  .boolean()
  .optional()
  .describe("true: also return the full result as JSON, with every claim and quotation. false: text only");

const runArgumentsSchema = z.object({
  wait_seconds: z
    .number()
    .min(0)
    .max(3600)
    .default(50)
    .describe('After this long the call returns status "running" and the ID, and the run goes on'),
  structured: structuredSchema,
});

const shouldStructure = (call: ToolCall, structured: boolean | undefined): boolean =>
  structured ?? isStructuredByDefault(call.clientName);

export function registerTools(server: McpServer, dependencies: ToolDependencies): void {
  const { options, policy, jobs, era, onJobEnd } = dependencies;
  const optionSchemas = dependencies.optionsSchema.shape;
  const observedJobs = new WeakSet<frontEnd.Job>();

  function collectResult(call: ToolCall, deadline: number, job: frontEnd.Job): Promise<RunResult> {
    if (!observedJobs.has(job)) job.result.then(onJobEnd).catch(() => {});
    observedJobs.add(job);
    return waitForJob(call, job, deadline, options);
  }

  async function resumeRun(call: ToolCall, deadline: number, prefix: string, answer?: string): Promise<RunResult> {
    const savedResult = await show(prefix, options);
    const { id, status } = savedResult;
    if (status === "completed" || status === "no_evidence") return savedResult;
    assertResumeAllowed(id, await frontEnd.getSavedOptions(id, options), policy);
    call.signal.throwIfAborted();
    return collectResult(call, deadline, await jobs.resume(id, { ...options, answer }));
  }

  /** Calls `startRun` unless the call is a retry, and elicits an answer whenever the run pauses. */
  async function handleRunCall(
    call: ToolCall,
    args: z.infer<typeof runArgumentsSchema>,
    startRun: (deadline: number) => Promise<RunResult>,
  ): Promise<CallToolResult | InputRequiredResult> {
    const deadline = performance.now() + args.wait_seconds * 1000;
    const isStructured = shouldStructure(call, args.structured);
    const retry = readRetry(call);
    if (retry?.isDismissed) return buildRunReply(await show(retry.id, options), isStructured);
    let result = await (retry ? resumeRun(call, deadline, retry.id, retry.answer) : startRun(deadline));
    while (result.clarification && call.supportsFormElicitation) {
      if (era === "modern") return buildInputRequired(result.id, result.clarification);
      const answer = await elicitAnswer(call, result.clarification);
      if (answer === undefined) break;
      result = await resumeRun(call, deadline, result.id, answer);
    }
    return buildRunReply(result, isStructured);
  }

  server.registerTool(
    "deep_research",
    {
      description: `Researches a question on the user's own model and returns a report with checked citations. If the status is "paused" (a question for the user) or "running", call resume_research with the id. By default it reads ${describeSources(policy)}.`,
      inputSchema: z.object({
        question: z.string(),
        depth: optionSchemas.depth,
        agent: optionSchemas.agent.describe("Let the researcher call tools itself"),
        clarify: optionSchemas.clarify.describe("false: never ask what the question means"),
        language: optionSchemas.language,
        docs: optionSchemas.docs.describe(
          `Research only these files or directories, within: ${policy.directories.join(", ") || "(none)"}`,
        ),
        search: optionSchemas.search.describe(
          "Web search providers, among those that the server allows. With docs, this adds the web",
        ),
        ...runArgumentsSchema.shape,
      }),
    },
    ({ question, wait_seconds, structured, ...requestedOptions }, context) => {
      const call = createToolCall(server, context);
      return handleRunCall(call, { wait_seconds, structured }, (deadline) => {
        call.signal.throwIfAborted();
        const job = jobs.start(question, {
          ...options,
          ...requestedOptions,
          ...resolveSources(requestedOptions, policy),
        });
        return collectResult(call, deadline, job);
      });
    },
  );
  server.registerTool(
    "resume_research",
    {
      description:
        "Collects a run's report by its id. Continues a run that is paused, interrupted or failed; give the answer if it asked a question.",
      inputSchema: z.object({ id: z.string(), answer: z.string().optional(), ...runArgumentsSchema.shape }),
    },
    ({ id, answer, ...args }, context) => {
      const call = createToolCall(server, context);
      return handleRunCall(call, args, (deadline) => resumeRun(call, deadline, id, answer));
    },
  );
  server.registerTool(
    "ask_research",
    {
      description:
        "Answers a follow-up question from saved research alone, with checked citations. Give run to use one run only.",
      inputSchema: z.object({ question: z.string(), run: z.string().optional(), structured: structuredSchema }),
      annotations: { readOnlyHint: true },
    },
    async ({ question, run, structured }, context) => {
      const call = createToolCall(server, context);
      const answer = await ask(question, {
        ...options,
        run,
        signal: call.signal,
        onEvent: (event) => sendEvent(call, event),
      });
      return buildAnswerReply(answer, shouldStructure(call, structured));
    },
  );
  server.registerTool(
    "list_research",
    {
      description: "Lists the saved runs, newest first.",
      inputSchema: z.object({ limit: z.number().int().min(1).default(50), structured: structuredSchema }),
      annotations: { readOnlyHint: true },
    },
    async ({ limit, structured }, context) =>
      buildListReply(
        (await list(options)).slice(0, limit),
        shouldStructure(createToolCall(server, context), structured),
      ),
  );
}
