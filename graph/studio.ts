import { loadEnvironment } from "../src/config/env-files.ts";
import { validateText } from "../src/config/options.ts";
import { toDossierError } from "../src/errors.ts";
import { lockRun } from "../src/store/lock.ts";
import { deriveRunId } from "../src/store/run-id.ts";
import { getLangSmithSettings } from "../src/tracing/settings.ts";
import { buildGraph, type NodeRunner } from "./graph.ts";
import { createNodeRunner, getFinalStatus } from "./runtime/execute-run.ts";
import { RunContext } from "./runtime/run-context.ts";
import { Runtime } from "./runtime/runtime.ts";
import { openServices } from "./runtime/services.ts";
import { createSetup } from "./runtime/setup.ts";

const TRACING_VARIABLES = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"];

/** Studio invokes the graph directly, without a JobManager, so each node opens and disposes a Runtime. */
const runStudioNode: NodeRunner = async (node, state, config) => {
  const id = deriveRunId(String(config.configurable?.thread_id));
  const setup = createSetup(id, {
    env: loadEnvironment(process.env, process.cwd()).env,
    signal: config.signal,
    onEvent: config.writer,
  });
  const question = validateText(state.question);
  await using runtime = new Runtime(setup);
  const services = await openServices(runtime, question, {}, {}, setup);
  const { store, resources } = runtime;
  resources.use(lockRun(store.runs.getRunDirectory(id)));
  const context = new RunContext(store.runs.getById(id) ?? store.runs.create(id, question, {}, []), store, services);
  resources.defer(() => context.close());
  try {
    const update = await createNodeRunner(context, setup.signal)(node, state, config);
    if (update.clarification) store.runs.setStatus(id, "paused", { clarification: update.clarification });
    else store.runs.setStatus(id, update.summary === undefined ? "running" : getFinalStatus(store, id));
    return update;
  } catch (error) {
    const { code, message } = toDossierError(error);
    store.runs.setStatus(id, "failed", { error: { code, message } });
    throw error;
  }
};

/** The development server's LangChain reads `process.env`, so its tracing variables are set from Dossier's settings. */
export function graph(): ReturnType<typeof buildGraph> {
  const { env, warnings } = loadEnvironment(process.env, process.cwd());
  for (const warning of warnings) process.emitWarning(warning);
  const langSmithSettings = getLangSmithSettings(env);
  for (const name of TRACING_VARIABLES) delete process.env[name];
  if (langSmithSettings) {
    const { apiKey, apiUrl, project } = langSmithSettings;
    Object.assign(process.env, {
      LANGSMITH_TRACING: "true",
      LANGSMITH_API_KEY: apiKey,
      LANGSMITH_ENDPOINT: apiUrl,
      LANGSMITH_PROJECT: project,
    });
  }
  return buildGraph(runStudioNode);
}
