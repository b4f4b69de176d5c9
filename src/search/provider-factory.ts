import type { Dispatcher } from "undici";
import type { Environment } from "../config/environment.ts";
import type { SearchProvider } from "./types.ts";

interface ProviderContext {
  /** Routes requests through the configured proxy. */
  dispatcher: Dispatcher;
  baseUrl?: string;
  apiKey?: string;
  /** The language code of the run. */
  language: string;
  env: Environment;
}

/** The type of `createProvider` in a provider module. `RequiredSetting` mirrors `required` in its descriptor. */
export type ProviderFactory<RequiredSetting extends "baseUrl" | "apiKey" = never> = (
  context: ProviderContext & Record<RequiredSetting, string>,
) => Omit<SearchProvider, "name" | "visibility">;
