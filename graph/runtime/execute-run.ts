import { aborted } from "node:util";
import { MAX_QUESTIONS } from "../../src/config/budgets.ts";
import { hasFindings } from "../../src/report/findings.ts";
import type { Run } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import { startTracing } from "../../src/tracing/start-tracing.ts";
import type { Clarification, RunStatus } from "../../src/types.ts";
import type { ResumeOptions, UserAnswer } from "../api.ts";
import { buildGraph, type NodeRunner } from "../graph.ts";
import { SUBJECT_PROMPT } from "../nodes/human.ts";
import { createEmptyReport } from "../nodes/publish.ts";
import { STATE_FORMAT } from "../state-upgrade.ts";
import { RunContext } from "./run-context.ts";
import type { Services } from "./services.ts";

export interface RunOutcome {
  status: RunStatus;
  clarification?: Clarification;
}

export const getFinalStatus = (store: Store, id: string): RunStatus => {
  const report = store.runs.getReport(id);
  return report && hasFindings(report) ? "completed" : "no_evidence";
};

/** Runs a node and records its duration. Each node handles `signal` itself, so that none outlives the store. */
export const createNodeRunner =
  (context: RunContext, signal: AbortSignal): NodeRunner =>
  async (node, state) => {
    signal.throwIfAborted();
    const startTime = performance.now();
    await context.loadRequest(state);
    context.emitPace(state);
    try {
      // The parsed subject must not replace the user's input in the checkpoint.
      const { question: _, ...update } = await node({ ...state, question: context.request.subject }, context);
      if (update.summary !== undefined) {
        const plan = state.sections.map(({ heading, queries }) => ({ heading, queries }));
        context.store.runs.savePlan(context.run.id, plan);
      }
      return update;
    } finally {
      context.store.runs.addDuration(context.run.id, performance.now() - startTime);
    }
  };

/** Opens the LangGraph thread of run `id`. */
async function openThread(store: Store, id: string, runNode: NodeRunner) {
  const graph = buildGraph(runNode, await store.openCheckpointer(STATE_FORMAT));
  const config = { configurable: { thread_id: id } };
  const getPendingClarification = async (): Promise<Clarification | undefined> => {
    const { next, values } = await graph.getState(config);
    return next.includes("human") && (values.answer ?? null) === null ? values.clarification : undefined;
  };
  return {
    graph,
    config,
    getPendingClarification,
    saveAnswer: (answer: UserAnswer) => graph.updateState(config, { answer }, "strategist"),
  };
}

/** Checkpoints `answer` before the model is connected. Returns the clarification if it is still unanswered. */
export async function answerThread(
  store: Store,
  id: string,
  answer: UserAnswer | undefined,
): Promise<Clarification | undefined> {
  const thread = await openThread(store, id, async () => ({}));
  const clarification = await thread.getPendingClarification();
  if (!clarification || answer === undefined) return clarification;
  await thread.saveAnswer(answer);
  return undefined;
}

/** Executes `run` from its last checkpoint until it completes or `onQuestion` returns undefined. */
export async function executeRun(
  run: Run,
  store: Store,
  services: Services,
  onQuestion: ResumeOptions["onQuestion"],
): Promise<RunOutcome> {
  const { env, emit, signal } = services;
  await using cleanup = new AsyncDisposableStack();
  const tracing = cleanup.adopt(await startTracing(env, run.id, emit), ({ close }) => close());
  const context = new RunContext(run, store, services);
  cleanup.defer(() => context.close());
  const { graph, config, getPendingClarification, saveAnswer } = await openThread(
    store,
    run.id,
    createNodeRunner(context, signal),
  );
  for (;;) {
    if (!(await getPendingClarification())) {
      const hasStarted = (await graph.getState(config)).createdAt !== undefined;
      await graph.invoke(hasStarted ? null : { question: run.question }, {
        ...config,
        durability: "sync",
        callbacks: tracing.callbacks,
        runName: "dossier",
      });
    }
    const clarification = await getPendingClarification();
    if (!clarification) return { status: getFinalStatus(store, run.id) };
    const { values } = await graph.getState(config);
    const canRequestSubject = run.options.clarify !== false && values.subjectAnswerCount < MAX_QUESTIONS;
    if (clarification.question === SUBJECT_PROMPT && !canRequestSubject) {
      store.runs.saveReport(run.id, createEmptyReport(run.question));
      return { status: "no_evidence" };
    }
    store.runs.setStatus(run.id, "paused", { clarification });
    const answer = signal.aborted
      ? undefined
      : await Promise.race([onQuestion?.(clarification), aborted(signal, signal).then(() => undefined)]);
    if (answer === undefined) return { status: "paused", clarification };
    await saveAnswer(answer);
    store.runs.setStatus(run.id, "running");
  }
}
