import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runWithFileSizeLimit } from "../../support/file-size-limit.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const READ_ONLY_PRELOAD = `data:text/javascript,${encodeURIComponent(`
  import fs from "node:fs";
  import { syncBuiltinESMExports } from "node:module";
  fs.chmodSync = () => { throw Object.assign(new Error("EROFS: read-only file system, chmod"), { code: "EROFS" }); };
  syncBuiltinESMExports();
`)}`;

test.skipIf(process.platform === "win32")("on a full disk, reading works and `delete` names the cause", async () => {
  const project = await createTestEnvironment();
  const { id, stdout: markdown } = await project.runCli(QUESTION);
  for (const command of ["show", "export"])
    expect(runWithFileSizeLimit(project, 1, command, id)).toMatchObject({ status: 0, stdout: markdown });
  const { status, stderr } = runWithFileSizeLimit(project, 1, "delete", id);
  expect([status, stderr]).toEqual([1, expect.stringContaining("the disk is full")]);
  expect((await project.runCli("show", id)).stdout).toBe(markdown);
});

test("a read-only store is readable, also in format 1, and a write names the cause", async () => {
  const { startCli, home } = await createTestEnvironment();
  cpSync("test/fixtures/format-1", home, { recursive: true });
  const runReadOnly = (...args) => startCli(args, { nodeArgs: ["--import", READ_ONLY_PRELOAD] }).exitPromise;
  const listing = await runReadOnly("list", "--json");
  expect(listing.code).toBe(0);
  const { id } = JSON.parse(listing.stdout).find(({ status }) => status === "completed");
  const markdown = readFileSync(join(home, "runs", id, "report.md"), "utf8");
  expect((await runReadOnly("show", id)).stdout).toBe(markdown);
  expect((await runReadOnly("ask", "How many visitors climb Varnholm Lighthouse?")).stdout).toContain("18,400");
  for (const args of [["delete", id], [QUESTION]])
    expect(await runReadOnly(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining("it is read-only") });
  expect(readFileSync(join(home, "runs", id, "report.md"), "utf8")).toBe(markdown);
});
