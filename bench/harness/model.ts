import { connectEngine } from "../../src/model/connect-engine.ts";
import { ReliableModel } from "../../src/model/reliable-model.ts";
import { getModelServerUrl, resolveResultsPath } from "./results.ts";

export async function connectModel(): Promise<ReliableModel> {
  const services = { emit: (): void => {}, signal: new AbortController().signal };
  const engine = await connectEngine(
    { baseUrl: getModelServerUrl() },
    { ...services, env: process.env, home: resolveResultsPath() },
  );
  return new ReliableModel(engine, {
    ...services,
    stallTimeoutMs: 60_000,
    log: { getStepResult: () => undefined, recordStep: () => {} },
  });
}
