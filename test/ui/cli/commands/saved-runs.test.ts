import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { QUESTION } from "../../../support/pages.ts";
import { createTestEnvironment } from "../../../support/test-environment.ts";

test("`delete` removes all of the run's text from disk", async () => {
  const { runCli, home } = await createTestEnvironment();
  const { id } = await runCli(QUESTION);
  expect((await runCli("delete", id)).code).toBe(0);
  expect(readdirSync(join(home, "runs"))).toEqual([]);
  const databaseContents = readdirSync(home)
    .filter((name) => name.startsWith("dossier"))
    .map((name) => readFileSync(join(home, name), "latin1"));
  expect(databaseContents.join("")).not.toMatch(/arnholm|araffin/i);
});
