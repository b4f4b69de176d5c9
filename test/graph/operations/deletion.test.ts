import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deleteRun, forget, list } from "../../../graph/index.ts";
import { Store } from "../../../src/store/store.ts";
import { createDocumentEnvironment, createLease, LEASE_QUESTION } from "../../support/documents.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

// The full-text index stores terms stemmed and prefix-compressed, so the pattern omits both ends of the word.
const SECRET_PATTERN = /zyxwq/i;
const SECRET_LEASE = "The notice period of the lease with Qqzyxwqor is 30 days.";

const findFilesMatching = (home, pattern) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && pattern.test(readFileSync(join(entry.parentPath, entry.name), "latin1")))
    .map(({ name }) => name);

const listRunIds = async (home) => (await list({ home })).map(({ id }) => id);

test("deleting a run removes the documents that only it used", async () => {
  const { researchDocuments, askQuestion, home } = await createDocumentEnvironment();
  const sharedDirectory = createTempDirectory({ "shared.txt": createLease(90) });
  const keptRun = await researchDocuments(sharedDirectory);
  writeFileSync(join(sharedDirectory, "added.txt"), SECRET_LEASE);
  const exclusiveDirectory = createTempDirectory({ "lease.txt": SECRET_LEASE, "unread.txt": "Qqzyxwqor grows plums." });
  const { id } = await researchDocuments(sharedDirectory, exclusiveDirectory);
  expect(findFilesMatching(home, SECRET_PATTERN)).toContain("dossier.sqlite");
  await deleteRun(id, { home });
  expect(findFilesMatching(home, SECRET_PATTERN)).toEqual([]);
  expect((await askQuestion({ run: keptRun.id })).summary).toContain("90 days");
});

test("forget erases every version of a deleted file and the runs that read it, and nothing else", async () => {
  const { research, researchDocuments, askQuestion, home } = await createDocumentEnvironment();
  // An open connection prevents deletion of the WAL file.
  const otherConnection = new Store(home);
  onTestFinished(() => otherConnection.close());
  const directory = createTempDirectory({ "lease.txt": SECRET_LEASE, "jam.txt": "Plum jam keeps for two years." });
  const path = join(directory, "lease.txt");
  const firstRun = await researchDocuments(directory);
  writeFileSync(path, SECRET_LEASE.replace("30", "90"));
  const secondRun = await researchDocuments(directory);
  const keptRun = await research("How long does plum jam keep?", { docs: [directory] });
  rmSync(path);
  const expectedResult = { files: [path], runs: [{ id: secondRun.id }, { id: firstRun.id }] };
  expect(await forget(path, { home, dryRun: true })).toMatchObject(expectedResult);
  expect(await listRunIds(home)).toHaveLength(3);
  expect(await forget(path, { home })).toMatchObject(expectedResult);
  expect(findFilesMatching(home, /zyxwq|lease\.txt/i)).toEqual([]);
  expect(await listRunIds(home)).toEqual([keptRun.id]);
  expect((await askQuestion({}, "How long does plum jam keep?")).summary).toContain("two years");
  expect(await forget(path, { home })).toEqual({ files: [], runs: [] });
});

test("forget erases a paused run whose clarifying question quotes the file", async () => {
  const { researchDocuments, home } = await createDocumentEnvironment({
    strategist: "ASK_USER: Which lease?\n1. The lease with Qqzyxwqor\n2. Another lease",
  });
  const directory = createTempDirectory({ "lease.txt": SECRET_LEASE });
  expect((await researchDocuments(directory)).status).toBe("paused");
  await forget(join(directory, "lease.txt"), { home });
  expect(findFilesMatching(home, SECRET_PATTERN)).toEqual([]);
});

test("forget erases a directory from a format 1 store", async () => {
  const home = createTempDirectory();
  cpSync("test/fixtures/format-1", home, { recursive: true });
  expect((await forget("/srv/doc", { home })).files).toEqual([]);
  expect((await forget("/srv/documents/", { home })).runs).toMatchObject([{ id: "14b7e4e1" }]);
  expect(findFilesMatching(home, /950 euros|notice period|srv\/documents/i)).toEqual([]);
  expect(await listRunIds(home)).toHaveLength(4);
});

test("forget rejects an empty path, and a path that a running run reads", async () => {
  const [writerStarted, writerReply] = [Promise.withResolvers(), Promise.withResolvers()];
  const { research, home } = await createDocumentEnvironment({
    writer: () => {
      writerStarted.resolve();
      return writerReply.promise;
    },
  });
  const directory = createTempDirectory({ "lease.txt": SECRET_LEASE });
  const pendingRun = research(LEASE_QUESTION, { docs: [directory] });
  await writerStarted.promise;
  await expect(forget(join(directory, "lease.txt"), { home })).rejects.toMatchObject({
    code: "locked",
    message: expect.stringContaining("is running"),
  });
  writerReply.resolve();
  expect((await pendingRun).summary).toContain("30 days");
  await expect(forget("", { home })).rejects.toThrow("The path is empty");
});
