import { expect, test } from "vitest";
import { validateOptions } from "../../../src/config/options.ts";
import { runOptionsSchema } from "../../../src/config/options-schema.ts";

test.for([
  [{ maxRounds: 0 }, "--max-rounds cannot be 0: give a whole number from 1 to 50."],
  [{ words: 10.5 }, "--words cannot be 10.5: give a whole number from 10 to 10000."],
  [{ search: ["bing"] }, '--search cannot be "bing": give tavily, searxng, '],
  [{ site: ["a b"] }, '--site cannot be "a b": give a domain such as example.org.'],
  [{ since: "2025-02-30" }, '--since cannot be "2025-02-30": give a date'],
  [{ since: "2025-13" }, '--since cannot be "2025-13": give a date'],
  [{ since: "yesterday" }, '--since cannot be "yesterday": give a date'],
])("validateOptions and the schema reject %j with the same message", ([options, message]) => {
  expect(() => validateOptions(options)).toThrow(message);
  expect(runOptionsSchema.safeParse(options).error.issues[0].message).toContain(message);
});

test.for([
  ["2024", "2024-01-01"],
  ["2024-02", "2024-02-01"],
  ["2024-02-29", "2024-02-29"],
])("since %s is normalised to %s", ([since, expectedDate]) => {
  expect(validateOptions({ since })).toEqual({ since: expectedDate });
});

test("an age is subtracted from the local date", () => {
  expect(Temporal.Now.plainDateISO().since(validateOptions({ since: "2m" }).since).days).toBe(60);
});

test("a picked schema has a JSON Schema and does not normalise values", () => {
  const schema = runOptionsSchema.pick({ depth: true, docs: true });
  expect(schema.toJSONSchema().properties).toEqual({
    depth: { type: "string", enum: ["quick", "standard", "deep"] },
    docs: { type: "array", items: { type: "string" } },
  });
  expect(schema.parse({ docs: ["notes"] })).toEqual({ docs: ["notes"] });
});
