import { resolve } from "node:path";
import { DossierError } from "../errors.ts";
import { parseLanguageCode } from "../language/language-names.ts";
import { stripControlCharacters } from "../text/sanitize.ts";
import { getHostname } from "../text/url.ts";
import { PROVIDER_NAMES, type ProviderName } from "./search-providers.ts";

export type { ProviderName };

export const DEPTHS = ["quick", "standard", "deep"] as const;
export type Depth = (typeof DEPTHS)[number];

/** The options of a run. They are stored, so they never include an API key. */
export interface RunOptions {
  depth?: Depth;
  maxRounds?: number;
  clarify?: boolean;
  review?: boolean;
  search?: string[];
  docs?: string[];
  site?: string[];
  block?: string[];
  since?: string;
  language?: string;
  words?: number;
  agent?: boolean;
  agentModel?: string;
  maxSteps?: number;
  model?: string;
  baseUrl?: string;
  context?: number;
  embedded?: boolean;
  evidenceTokens?: number;
  parallel?: number;
}

export const MAX_QUESTION_CHARS = 20_000;

function throwInvalidOption(name: string, value: unknown, expected: string): never {
  throw new DossierError("usage", `${name} cannot be ${JSON.stringify(value)}:`, `give ${expected}.`);
}

export function validateText(text: string, name = "question"): string {
  const sanitizedText = stripControlCharacters(String(text ?? "")).trim();
  if (!/[\p{L}\p{N}]/u.test(sanitizedText)) throw new DossierError("usage", `The ${name} is empty.`);
  if (sanitizedText.length <= MAX_QUESTION_CHARS) return sanitizedText;
  throw new DossierError(
    "usage",
    `The ${name} is over ${MAX_QUESTION_CHARS} characters.`,
    "Pass long material with --docs.",
  );
}

export function parseInteger(name: string, value: unknown, min: number, max: number): number | undefined {
  if (value === undefined) return undefined;
  const number = Number(value);
  return Number.isInteger(number) && number >= min && number <= max
    ? number
    : throwInvalidOption(name, value, `a whole number from ${min} to ${max}`);
}

export function parseServerUrl(name: string, value: string): string {
  const absoluteUrl = /^[a-z]+:\/\//i.test(value) ? value : `http://${value}`;
  if (!/^https?:/i.test(absoluteUrl) || !URL.canParse(absoluteUrl))
    throwInvalidOption(name, value, "an address such as http://localhost:1234");
  const url = new URL(absoluteUrl);
  if (url.username || url.password) throw new DossierError("usage", `${name} must not hold a user name or password.`);
  return url.origin + url.pathname.replace(/\/+$/, "");
}

const parseList = (values: string[] | undefined): string[] | undefined => {
  const items = [values ?? []].flat().flatMap((value) => value.split(",").map((item) => item.trim().toLowerCase()));
  return items.length > 0 ? [...new Set(items)] : undefined;
};

export const parseProviderNames = (name: string, values: string[] | undefined): ProviderName[] | undefined =>
  parseList(values)?.map(
    (value) =>
      PROVIDER_NAMES.find((providerName) => providerName === value) ??
      throwInvalidOption(name, value, PROVIDER_NAMES.join(", ")),
  );

const parseDomains = (name: string, values: string[] | undefined): string[] | undefined =>
  parseList(values)?.map((value) => {
    const domain = getHostname(value.includes("://") ? value : `http://${value.replace(/^\*?\./, "")}`);
    return /^[a-z\d.-]+$/.test(domain) ? domain : throwInvalidOption(name, value, "a domain such as example.org");
  });

const DAYS_PER_UNIT: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };

/** Converts an age, a year, a month or a date to its first day, as YYYY-MM-DD. */
function parseSinceDate(value: string): string {
  const [, count, unit = ""] = /^(\d{1,3})([dwmy])$/.exec(value) ?? [];
  if (count)
    return Temporal.Now.plainDateISO()
      .subtract({ days: Number(count) * (DAYS_PER_UNIT[unit] ?? 1) })
      .toString();
  const isoDate = /^\d{4}(-\d\d){0,2}$/.test(value) ? `${value}-01-01`.slice(0, 10) : "";
  try {
    return Temporal.PlainDate.from(isoDate).toString();
  } catch {
    return throwInvalidOption("--since", value, "a date such as 2025-06-30, a year, or an age such as 30d, 6m or 1y");
  }
}

/** Validates and normalises; omitted options stay absent. Every command loads this module, so it must not import zod. */
export function validateOptions(input: RunOptions): RunOptions {
  const { depth, since, language, baseUrl } = input;
  if (depth !== undefined && !DEPTHS.includes(depth)) throwInvalidOption("--depth", depth, "quick, standard or deep");
  const options: RunOptions = {
    depth,
    maxRounds: parseInteger("--max-rounds", input.maxRounds, 1, 50),
    clarify: input.clarify,
    review: input.review,
    search: parseProviderNames("--search", input.search),
    docs: input.docs?.length
      ? [input.docs].flat().map((path) => resolve(path || throwInvalidOption("--docs", path, "a file or folder")))
      : undefined,
    site: parseDomains("--site", input.site),
    block: parseDomains("--block", input.block),
    since: since === undefined ? undefined : parseSinceDate(since),
    language:
      language === undefined
        ? undefined
        : (parseLanguageCode(language) ??
          throwInvalidOption("--language", language, "a code or name such as de or German")),
    words: parseInteger("--words", input.words, 10, 10_000),
    agent: input.agent,
    agentModel: input.agentModel,
    maxSteps: parseInteger("--max-steps", input.maxSteps, 1, 200),
    model: input.model,
    baseUrl: baseUrl === undefined ? undefined : parseServerUrl("--base-url", baseUrl),
    context: parseInteger("--context", input.context, 2048, 2_000_000),
    embedded: input.embedded,
    evidenceTokens: parseInteger("--evidence-tokens", input.evidenceTokens, 200, 200_000),
    parallel: parseInteger("--parallel", input.parallel, 1, 32),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
