import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { isAllowedWithoutApproval, isDossierSetting, KEYS_BY_URL } from "../../../src/config/env-policy.ts";
import { PROVIDER_NAMES, SEARCH_PROVIDERS } from "../../../src/config/search-providers.ts";
import { createProviderLoader } from "../../../src/search/registry.ts";

test("each provider module has one descriptor", () => {
  expect(readdirSync("src/search/providers").sort()).toEqual(PROVIDER_NAMES.map((name) => `${name}.ts`).sort());
});

test.for(Object.entries(SEARCH_PROVIDERS))("%s loads from its descriptor", async ([name, { url, key, visibility }]) => {
  const env = { [url]: "http://127.0.0.1:1", ...(key && { [key]: "key" }) };
  expect(await createProviderLoader(name, env)()).toMatchObject({ name, visibility, search: expect.any(Function) });
});

test.for(Object.entries(SEARCH_PROVIDERS))("the .env policy covers the variables of %s", ([, { url, key }]) => {
  const keys = key ? [key] : [];
  expect([url, ...keys].filter((name) => !isDossierSetting(name, {}))).toEqual([]);
  expect([url, ...keys].filter((name) => isAllowedWithoutApproval(name, "value"))).toEqual(keys);
  expect(KEYS_BY_URL[url]).toEqual(keys);
});

test.for([
  ["searxng", "SEARXNG_URL"],
  ["perplexity", "PERPLEXITY_API_KEY"],
])("%s requires %s", ([name, variable]) => {
  expect(() => createProviderLoader(name, {})).toThrow(`Searching with ${name} needs ${variable}.`);
});
