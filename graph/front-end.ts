import { type Environment, getDataDirectory } from "../src/config/environment.ts";
import type { runOptionsSchema } from "../src/config/options-schema.ts";
import type { ResearchOptions, StoreOptions } from "./api.ts";
import type { ModelSetupOptions, ModelSetupPlan } from "./operations/model-setup.ts";
import type { JobManager } from "./runtime/job-manager.ts";

export { writeFileAtomically } from "../src/atomic-write.ts";
export { validateOptions, validateText } from "../src/config/options.ts";
export { describeProviders } from "../src/config/search-providers.ts";
export { isPathAllowed, requireRealPath } from "../src/documents/directory-listing.ts";
export { isDiskFull, toDossierError } from "../src/errors.ts";
export { getEmbeddedDownload } from "../src/model/embedded/catalog.ts";
export { shortenRunId } from "../src/store/run-id.ts";
export { stripControlCharacters, toSingleLine, truncateText } from "../src/text/sanitize.ts";
export type { Job } from "./runtime/job.ts";
export type { JobManager, ModelSetupPlan };

/** The caller disposes the result, which cancels its jobs. */
export const createJobManager = async (options: StoreOptions): Promise<JobManager> =>
  new (await import("./runtime/job-manager.ts")).JobManager(options);

export const importEnvFiles = (): Promise<typeof import("../src/config/env-files.ts")> =>
  import("../src/config/env-files.ts");

/** @internal Omitted from the published declarations, because its type needs zod, which consumers do not install. */
export const loadRunOptionsSchema = async (): Promise<typeof runOptionsSchema> =>
  (await import("../src/config/options-schema.ts")).runOptionsSchema;

export const isSourceDocument = async (file: string, documentPaths: string[]): Promise<boolean> =>
  (await import("./operations/source-documents.ts")).isSourceDocument(file, documentPaths);

export const describeSetup = async (options: ResearchOptions): Promise<{ model?: string; search: string[] }> =>
  (await import("./operations/doctor.ts")).describeSetup(options);

export const setUpModels = async (options: ModelSetupOptions): Promise<boolean> =>
  (await import("./operations/model-setup.ts")).setUpModels(options);

export const getModelHost = async (env: Environment | undefined): Promise<string> =>
  (await import("./operations/model-setup.ts")).getModelHost(env);

export const controlLocalLangfuse = async (
  env: Environment,
  action: "up" | "down",
): Promise<{ url: string; user: string; secretsFile: string }> =>
  (await import("../src/tracing/local-langfuse.ts")).controlLocalLangfuse(getDataDirectory(env), action);

export const getSavedOptions = async (
  id: string,
  options: ResearchOptions,
): Promise<Pick<ResearchOptions, "docs" | "search">> =>
  (await import("./operations/saved-runs.ts")).getSavedOptions(id, options);
