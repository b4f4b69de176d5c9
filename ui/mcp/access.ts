import { resolve } from "node:path";
import { DossierError, frontEnd, type RunOptions } from "../../graph/index.ts";

type Sources = Pick<RunOptions, "docs" | "search">;

/** The server's `--docs` as real paths, and its `--search`. A call can narrow them but not extend them. */
export interface AccessPolicy {
  directories: string[];
  providers: string[] | undefined;
}

const isWebAllowed = ({ directories, providers }: AccessPolicy): boolean =>
  directories.length === 0 || providers !== undefined;

const createWebAccessError = (cause: string): DossierError =>
  new DossierError("usage", `${cause}, but this server was started with --docs and without --search.`);

/** Resolves symlinks before the check. The error is the same whether or not `path` exists. */
function resolveAllowedPath(path: string, directories: string[]): string {
  try {
    const realPath = frontEnd.requireRealPath(resolve(directories[0] ?? ".", path));
    if (frontEnd.isPathAllowed(realPath, directories)) return realPath;
  } catch {}
  throw new DossierError(
    "usage",
    `${path} is not in a folder that this server may read.`,
    `It was started with: ${directories.join(", ") || "no --docs"}.`,
  );
}

function validateProviders(search: string[] | undefined, policy: AccessPolicy): string[] | undefined {
  const requestedProviders = frontEnd.validateOptions({ search }).search;
  if (requestedProviders && !isWebAllowed(policy))
    throw createWebAccessError(`The search argument names ${requestedProviders.join(", ")}`);
  const deniedProvider = requestedProviders?.find((name) => policy.providers?.includes(name) === false);
  if (deniedProvider)
    throw new DossierError(
      "usage",
      `The search argument names ${deniedProvider}, but this server was started with --search ${policy.providers?.join(",")}.`,
    );
  return requestedProviders;
}

/** Returns the documents and providers of a new run, from the call's `docs` and `search` arguments. */
export function resolveSources({ docs, search }: Sources, policy: AccessPolicy): Sources {
  const { directories, providers } = policy;
  const requestedProviders = validateProviders(search, policy);
  if (docs?.length)
    return { docs: docs.map((path) => resolveAllowedPath(path, directories)), search: requestedProviders };
  if (directories.length === 0) return { docs: undefined, search: requestedProviders ?? providers };
  if (search?.length === 0) return { docs: directories, search: undefined };
  const isWebOnly = docs !== undefined && isWebAllowed(policy);
  return { docs: isWebOnly ? undefined : directories, search: requestedProviders ?? providers };
}

/** A resumed run keeps its saved providers, and the caller's `answer` would enter their queries. */
export function assertResumeAllowed(id: string, { docs, search }: Sources, policy: AccessPolicy): void {
  if ((search || !docs) && !isWebAllowed(policy)) throw createWebAccessError(`Run ${id} searches the web`);
}

export function describeSources(policy: AccessPolicy): string {
  const { directories, providers } = policy;
  const webDescription = providers ? `the web (${providers.join(", ")})` : "the web";
  if (directories.length === 0) return webDescription;
  return `the user's documents in ${directories.join(", ")}${isWebAllowed(policy) ? ` and ${webDescription}` : ", never the web"}`;
}
