import { computeEvidenceScale, estimateWritingSeconds, getBudget, type Speed } from "../../src/config/budgets.ts";
import { getSetting } from "../../src/config/environment.ts";
import type { Depth, RunOptions } from "../../src/config/options.ts";
import { DEFAULT_PROVIDER } from "../../src/config/search-providers.ts";
import { getErrorMessage } from "../../src/errors.ts";
import { formatSetupCommand, MODEL_CATALOG } from "../../src/inference/catalog.ts";
import { countMissingBytes, getModelCacheDirectory } from "../../src/inference/model-cache.ts";
import { loadRuntimeVersion } from "../../src/inference/onnx/runtime.ts";
import { describeModel } from "../../src/model/connect-engine.ts";
import type { Setup } from "../../src/model/embedded/setup.ts";
import { DEFAULT_MODEL } from "../../src/model/find-model.ts";
import { ReliableModel } from "../../src/model/reliable-model.ts";
import type { ServerKind } from "../../src/model/servers.ts";
import { computeSpeed } from "../../src/model/speed.ts";
import type { Engine } from "../../src/model/types.ts";
import { createProviderLoader } from "../../src/search/registry.ts";
import { Searcher } from "../../src/search/searcher.ts";
import { getLangfuseSettings, getLangSmithSettings } from "../../src/tracing/settings.ts";
import type { Diagnosis, Step } from "../../src/types.ts";
import type { ResearchOptions } from "../api.ts";
import { Runtime } from "../runtime/runtime.ts";
import { getSelectedProviders, getStallTimeoutMs } from "../runtime/services.ts";
import { createSetup, validateCallOptions } from "../runtime/setup.ts";

const createOkDiagnosis = (name: string, detail: string): Diagnosis => ({ name, state: "ok", detail });
const createWarningDiagnosis = (name: string, detail: string): Diagnosis => ({ name, state: "warning", detail });
const createFailedDiagnosis = (name: string, detail: string): Diagnosis => ({ name, state: "failed", detail });

const CONTEXT_HINTS: Record<ServerKind | "embedded", string> = {
  Ollama: "--context 16384",
  "LM Studio": "--context 16384",
  "llama-server": "llama-server -c 16384",
  "OpenAI-compatible server": "vllm serve --max-model-len 16384",
  embedded: "--context 16384",
};
const TYPICAL_SECTION_COUNTS: [Depth, number][] = [
  ["quick", 1],
  ["standard", 4],
  ["deep", 7],
];
const PLANNING_USAGE = { promptTokens: 1200, outputTokens: 100 };

function formatExpectedDurations(speed: Speed, contextTokens: number): string {
  const planningSeconds =
    PLANNING_USAGE.promptTokens / speed.promptTokensPerSecond +
    PLANNING_USAGE.outputTokens / speed.outputTokensPerSecond;
  const evidenceScale = computeEvidenceScale(contextTokens, speed.promptTokensPerSecond);
  return TYPICAL_SECTION_COUNTS.map(([depth, sectionCount]) => {
    const seconds =
      planningSeconds + estimateWritingSeconds(getBudget({ depth }), sectionCount, sectionCount, evidenceScale, speed);
    return `${depth} ${seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`}`;
  }).join(", ");
}

async function* diagnoseEngine(engine: Engine, { env, signal }: Setup): AsyncIterable<Diagnosis> {
  yield createOkDiagnosis("Server", engine.server ?? "own engine");
  yield /qwen3/i.test(engine.name)
    ? createOkDiagnosis("Model", engine.name)
    : createWarningDiagnosis("Model", `${engine.name}. Dossier is made for qwen3: \`ollama pull ${DEFAULT_MODEL}\``);
  const steps: Step[] = [];
  const eventTypes: string[] = [];
  const callLog = { getStepResult: () => undefined, recordStep: (_: string, step: Step) => void steps.push(step) };
  const model = new ReliableModel(engine, {
    log: callLog,
    signal,
    stallTimeoutMs: getStallTimeoutMs(env),
    emit: ({ type }) => void eventTypes.push(type),
  });
  const sendPrompt = (content: string, maxTokens: number): Promise<unknown> =>
    model.ask({ key: "", label: "doctor", maxTokens, itemCount: 0, messages: () => [{ role: "user", content }] });
  // The first call loads the model. The second starts with a timestamp, so that it misses the prefix cache.
  await sendPrompt("Say hello.", 8);
  await sendPrompt(
    `${Date.now()}. ${"The river runs past the old mill and down to the sea. ".repeat(25)}\nDescribe this scene in four sentences.`,
    48,
  );
  const { ServerEngine } = await import("../../src/model/server-engine.ts");
  const contextHint = CONTEXT_HINTS[engine instanceof ServerEngine ? engine.server : "embedded"];
  yield (model.contextTokens < 4096 ? createWarningDiagnosis : createOkDiagnosis)(
    "Context",
    `${model.contextTokens} tokens. To raise it: \`${contextHint}\``,
  );
  yield eventTypes.includes("notice")
    ? createWarningDiagnosis("Thinking", `cannot be turned off, which is slow: \`ollama pull ${DEFAULT_MODEL}\``)
    : createOkDiagnosis("Thinking", "off");
  const speed = computeSpeed(steps.slice(-1));
  if (!speed) return;
  yield createOkDiagnosis(
    "Speed",
    `reads ${Math.round(speed.promptTokensPerSecond)} and writes ${Math.round(speed.outputTokensPerSecond)} tokens a second`,
  );
  yield createOkDiagnosis("Expected time", formatExpectedDurations(speed, model.contextTokens));
}

async function* diagnoseModel(runtime: Runtime, options: RunOptions, setup: Setup): AsyncIterable<Diagnosis> {
  yield* diagnoseEngine(await runtime.connectEngine(options, setup), setup);
}

/** A run has a fallback for each of these, so none is a failure. */
async function* diagnoseLocalModels({ env }: Setup): AsyncIterable<Diagnosis> {
  yield await loadRuntimeVersion().then(
    (version) => createOkDiagnosis("ONNX Runtime", version),
    (error) =>
      createWarningDiagnosis(
        "ONNX Runtime",
        `cannot be loaded, so the reranker and the entailment model cannot run: ${getErrorMessage(error)}`,
      ),
  );
  for (const [name, group] of [
    ["English", "english"],
    ["Multilingual", "multilingual"],
  ] as const) {
    const missingByteCount = countMissingBytes(Object.values(MODEL_CATALOG[group]), env);
    yield missingByteCount === 0
      ? createOkDiagnosis(name, `reranker and entailment model installed in ${getModelCacheDirectory(env)}`)
      : createWarningDiagnosis(
          name,
          `reranker and entailment model not installed (${Math.round(missingByteCount / 1e6)} MB): \`${formatSetupCommand(group)}\``,
        );
  }
}

async function* diagnoseSearch(options: RunOptions, { env, signal }: Setup): AsyncIterable<Diagnosis> {
  for (const name of getSelectedProviders(options, env, false) ?? [DEFAULT_PROVIDER]) {
    const searcher = new Searcher(
      [await createProviderLoader(name, env)()],
      { site: [], block: [] },
      { signal, emit: () => {} },
    );
    const { hits, error } = await searcher.search("water cycle");
    const tierSuffix = name === "tavily" && !getSetting(env, "TAVILY_API_KEY") ? " on its keyless tier" : "";
    yield error
      ? createFailedDiagnosis("Search", `${error}. Mend that, or choose another: \`--search duckduckgo\``)
      : createOkDiagnosis("Search", `${name}${tierSuffix} gave ${hits.length} hits`);
  }
}

async function* diagnoseTracing({ env }: Setup): AsyncIterable<Diagnosis> {
  const { settings, disabledReason } = getLangfuseSettings(env);
  if (!settings)
    yield disabledReason
      ? createWarningDiagnosis("Langfuse", disabledReason)
      : createOkDiagnosis("Langfuse", "off. `dossier langfuse up` starts it");
  else {
    const projectId = await (await import("../../src/tracing/langfuse.ts"))
      .fetchProjectId(settings)
      .catch(() => undefined);
    yield projectId
      ? createOkDiagnosis("Langfuse", settings.baseUrl)
      : createFailedDiagnosis("Langfuse", `${settings.baseUrl} is down or rejects the keys: \`dossier langfuse up\``);
  }
  if (getLangSmithSettings(env)) yield createOkDiagnosis("LangSmith", "on");
}

async function* diagnoseStore(runtime: Runtime): AsyncIterable<Diagnosis> {
  yield createOkDiagnosis("Node", process.version);
  yield createOkDiagnosis("Store", `${runtime.home} holds ${runtime.store.runs.list().length} runs`);
}

export async function* doctor(callOptions: ResearchOptions): AsyncIterable<Diagnosis> {
  const [options, setup] = [validateCallOptions(callOptions), createSetup("", callOptions)];
  await using runtime = new Runtime(callOptions);
  const diagnosesByComponent = {
    Store: diagnoseStore(runtime),
    Model: diagnoseModel(runtime, options, setup),
    "Local models": diagnoseLocalModels(setup),
    Search: diagnoseSearch(options, setup),
    Tracing: diagnoseTracing(setup),
  };
  for (const [name, diagnoses] of Object.entries(diagnosesByComponent)) {
    try {
      yield* diagnoses;
    } catch (error) {
      setup.signal.throwIfAborted();
      yield createFailedDiagnosis(name, getErrorMessage(error));
    }
  }
}

/** The model and providers that a run would use, found without loading or downloading anything. */
export async function describeSetup(callOptions: ResearchOptions): Promise<{ model?: string; search: string[] }> {
  const [options, setup] = [validateCallOptions(callOptions), createSetup("", callOptions)];
  const search = [
    ...(getSelectedProviders(options, setup.env, false) ?? [DEFAULT_PROVIDER]),
    ...(options.docs ? ["documents"] : []),
  ];
  return { model: await describeModel(options, setup), search };
}
