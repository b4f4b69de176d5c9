import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { list } from "../../../../graph/index.ts";
import { createTempDirectory, createTestEnvironment } from "../../../support/test-environment.ts";
import { hasTmux, startTerminal } from "../../../support/tmux.ts";

const LEASE_QUESTION = "What is the notice period of the lease?";
const createLeaseDirectory = (dayCount) =>
  createTempDirectory({
    "lease.md": `# Lease\n\nThe notice period of the lease is ${dayCount} days. Quillfeather signed it.\n`,
  });

test("`forget` lists what it would remove, and removes it only with --yes", async () => {
  const { runCli, home } = await createTestEnvironment();
  const directory = createLeaseDirectory(30);
  const sourcePath = join(directory, "lease.md");
  const { id } = await runCli(LEASE_QUESTION, "--docs", directory);
  const preview = await runCli("forget", directory);
  expect(preview.stderr).toContain(`  file ${sourcePath}\n  run ${id}  `);
  expect([preview.code, (await list({ home })).length]).toEqual([2, 1]);

  const [{ id: fullId }] = await list({ home });
  const { stdout } = await runCli("forget", directory, "--yes", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ files: [sourcePath], runs: [{ id: fullId }] });
  const storeFiles = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(storeFiles.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join()).not.toMatch(
    /quillfeather/i,
  );
  expect(readFileSync(sourcePath, "utf8")).toContain("Quillfeather");
});

test.skipIf(!hasTmux && !process.env.CI)("`forget` asks for confirmation on a terminal", async () => {
  const project = await createTestEnvironment();
  const directory = createLeaseDirectory(30);
  await project.research(LEASE_QUESTION, { docs: [directory] });
  const { runDossier, waitForText, typeText } = startTerminal(project);
  for (const [answer, expectedText, runCount] of [
    ["n", /Nothing was removed\.\nexit 0/, 1],
    ["y", /Removed from the store.*exit 0/s, 0],
  ]) {
    runDossier(`forget ${directory}`);
    await waitForText(/Remove them\? \[y\/n\]\s*$/);
    typeText(`${answer}\n`);
    await waitForText(expectedText);
    expect(await list({ home: project.home })).toHaveLength(runCount);
  }
});

test("`ask --docs` answers from that directory only", async () => {
  const { runCli } = await createTestEnvironment();
  await runCli(LEASE_QUESTION, "--docs", createLeaseDirectory(30));
  const { stdout } = await runCli("ask", LEASE_QUESTION, "--docs", createLeaseDirectory(90));
  expect(stdout).toContain("90 days");
  expect(stdout).not.toContain("30 days");
});
