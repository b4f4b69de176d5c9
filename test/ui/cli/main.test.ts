import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI_PATH, createTestEnvironment } from "../../support/test-environment.ts";

test("a write error on stdout exits 1 and names the cause", async () => {
  const { research, env } = await createTestEnvironment();
  const { id } = await research();
  const readOnlyDescriptor = openSync(CLI_PATH, "r");
  const { status, stderr } = spawnSync(process.execPath, [CLI_PATH, "show", id], {
    env,
    stdio: ["ignore", readOnlyDescriptor, "pipe"],
  });
  closeSync(readOnlyDescriptor);
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^The output could not be written: EBADF.*\n$/)]);
});

test("a closed stdout pipe exits 0", async () => {
  const { research, startCli } = await createTestEnvironment();
  const { child } = startCli(["show", (await research()).id]);
  child.stdout.push(null);
  child.stdout.destroy();
  expect(await new Promise((resolve) => child.on("exit", resolve))).toBe(0);
});
