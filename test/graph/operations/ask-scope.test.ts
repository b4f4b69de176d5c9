import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createDocumentEnvironment, createLease, LEASE_QUESTION } from "../../support/documents.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

const createLeaseDirectory = (dayCount) => createTempDirectory({ "lease.txt": createLease(dayCount) });
const WIKI = {
  name: "wiki",
  search: async () => [{ url: "https://wiki.example/lease", title: "Lease", text: createLease(45) }],
};

describe("ask", () => {
  test("reads only the newest run's documents, unless `run` or `docs` selects others", async () => {
    const { research, researchDocuments, askQuestion } = await createDocumentEnvironment();
    const olderDirectory = createLeaseDirectory(30);
    const { id } = await researchDocuments(olderDirectory);
    await researchDocuments(createLeaseDirectory(90));
    await research(QUESTION);
    const { summary, prompts } = await askQuestion();
    expect(summary).toContain("90 days");
    expect(prompts).not.toContain("30 days");
    for (const options of [{ run: id }, { docs: [olderDirectory] }]) {
      const answer = await askQuestion(options);
      expect(answer.summary).toContain("30 days");
      expect(answer.prompts).not.toContain("90 days");
    }
    expect((await askQuestion({}, QUESTION)).summary).toContain("47 metres");
  });

  test("treats a custom source like documents", async () => {
    const { research, researchDocuments, askQuestion } = await createDocumentEnvironment();
    await researchDocuments(createLeaseDirectory(30));
    await research(LEASE_QUESTION, { sources: [WIKI] });
    expect((await askQuestion()).summary).toBe(`${createLease(45)} [1]`);
    await researchDocuments(createLeaseDirectory(90));
    expect((await askQuestion()).summary).toBe(`${createLease(90)} [1]`);
  });

  test("shows the model no older private summary when the newest private run is unfinished", async () => {
    const { research, researchDocuments, askQuestion } = await createDocumentEnvironment();
    await researchDocuments(createLeaseDirectory(30));
    await research(LEASE_QUESTION, { docs: [createLeaseDirectory(90)], review: true });
    const { prompts } = await askQuestion({}, "And what is its notice period?");
    expect(prompts).toContain("90 days");
    expect(prompts).not.toContain("30 days");
  });

  test("reads the current version of a file, and with `run` that run's version", async () => {
    const { researchDocuments, askQuestion } = await createDocumentEnvironment();
    const directory = createLeaseDirectory(30);
    const { id } = await researchDocuments(directory);
    writeFileSync(join(directory, "lease.txt"), createLease(90));
    const { summary, prompts } = await askQuestion({}, "And what is its notice period?");
    expect(summary).toBe(`${createLease(90)} [1]`);
    expect(prompts).not.toContain("30 days");
    await researchDocuments(directory);
    expect((await askQuestion()).summary).toBe(`${createLease(90)} [1]`);
    expect((await askQuestion({ run: id })).summary).toBe(`${createLease(30)} [1]`);
  });

  test.each(["lease.txt", "."])("does not read a deleted file (removed path: %s)", async (removedPath) => {
    const { researchDocuments, askQuestion } = await createDocumentEnvironment();
    const directory = createLeaseDirectory(30);
    const { id } = await researchDocuments(directory);
    rmSync(join(directory, removedPath), { recursive: true });
    expect((await askQuestion()).status).toBe("no_evidence");
    expect((await askQuestion({ run: id })).summary).toContain("30 days");
  });
});
