import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportRun, list, show, steps } from "../../../graph/index.ts";
import { createDocumentEnvironment, createLease, LEASE_QUESTION } from "../../support/documents.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

const createLeaseDirectory = (dayCount) => createTempDirectory({ "lease.txt": createLease(dayCount) });
const WIKI = {
  name: "wiki",
  search: async () => [{ url: "https://wiki.example/lease", title: "Lease", text: createLease(45) }],
};

test("`folders` hides runs over other directories, hidden directories and custom sources", async () => {
  const { research, researchDocuments, askQuestion, home } = await createDocumentEnvironment();
  const directory = createTempDirectory({ "lease.txt": createLease(30), ".private/lease.txt": createLease(60) });
  const link = join(directory, "link");
  symlinkSync(createLeaseDirectory(90), link, "junction");
  const visibleRun = await researchDocuments(directory);
  const hiddenRuns = [
    await researchDocuments(link),
    await research(LEASE_QUESTION, { sources: [WIKI] }),
    await researchDocuments(join(directory, ".private")),
  ];
  rmSync(link);
  const options = { home, folders: [directory] };
  expect((await list(options)).map(({ id }) => id)).toEqual([visibleRun.id]);
  for (const { id } of hiddenRuns) {
    const expectedError = `No run has the ID "${id}".`;
    await expect(show(id, options)).rejects.toThrow(expectedError);
    await expect(steps(id, options)).rejects.toThrow(expectedError);
    await expect(exportRun(id, "md", options)).rejects.toThrow(expectedError);
    await expect(askQuestion({ ...options, run: id })).rejects.toThrow(expectedError);
  }
  const { summary, prompts } = await askQuestion(options, "And what is its notice period?");
  expect(summary).toContain("30 days");
  expect(prompts).not.toMatch(/(45|60|90) days/);
  await expect(askQuestion({ ...options, docs: [join(directory, ".private")] })).rejects.toThrow("outside the allowed");
});
