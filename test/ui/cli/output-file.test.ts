import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { runWithFileSizeLimit } from "../../support/file-size-limit.ts";
import { QUESTION } from "../../support/pages.ts";
import { CLI_PATH, createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

const LEASE = "# Lease\n\nThe notice period of the lease is 30 days. Notice must be given in writing.\n";
const LEASE_QUESTION = "What is the notice period of the lease?";
const posixTest = test.skipIf(process.platform === "win32");

posixTest("-o refuses a source document in every command, also through links", async () => {
  const { runCli, directory } = await createTestEnvironment();
  const notesDirectory = createTempDirectory({ "lease.md": LEASE });
  const sourcePath = join(notesDirectory, "lease.md");
  fs.symlinkSync(sourcePath, join(directory, "symlink.md"));
  fs.linkSync(sourcePath, join(directory, "hardlink.md"));
  fs.symlinkSync(notesDirectory, join(directory, "notes"));
  const { id } = await runCli(LEASE_QUESTION, "--docs", notesDirectory);
  for (const args of [
    [LEASE_QUESTION, "--docs", sourcePath, "-o", sourcePath],
    [LEASE_QUESTION, "--docs", "notes", "-o", "symlink.md"],
    [LEASE_QUESTION, "--docs", notesDirectory, "-o", "hardlink.md"],
    ["resume", id, "-o", sourcePath],
    ["export", id, "-o", "notes/lease.md"],
    ["ask", LEASE_QUESTION, "-o", sourcePath],
    ["ask", LEASE_QUESTION, "--run", id, "-o", sourcePath],
  ]) {
    expect(await runCli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining("source document") });
    expect(fs.readFileSync(sourcePath, "utf8")).toBe(LEASE);
  }
});

test("-o replaces Dossier's own report inside --docs", async () => {
  const { runCli } = await createTestEnvironment();
  const notesDirectory = createTempDirectory({ "lease.md": LEASE });
  const args = [LEASE_QUESTION, "--docs", notesDirectory, "-o", join(notesDirectory, "report.md")];
  await runCli(...args);
  fs.writeFileSync(join(notesDirectory, "lease.md"), LEASE.replace("30", "90"));
  expect((await runCli(...args)).code).toBe(0);
  expect(fs.readFileSync(join(notesDirectory, "report.md"), "utf8")).toContain("90 days");
});

posixTest("-o on a full disk keeps the previous file and leaves no temporary file", async () => {
  const project = await createTestEnvironment();
  const { id } = await project.runCli(QUESTION);
  // An open connection keeps the WAL index allocated, so only the output file reaches the limit.
  const db = new Database(join(project.home, "dossier.sqlite"));
  onTestFinished(() => db.close());
  db.pragma("user_version");
  const directory = createTempDirectory({ "old.html": "previous" });
  const { status, stderr } = runWithFileSizeLimit(project, 1, "export", id, "-o", join(directory, "old.html"));
  expect(fs.readFileSync(join(directory, "old.html"), "utf8")).toBe("previous");
  expect([status, fs.readdirSync(directory)]).toEqual([1, ["old.html"]]);
  expect(stderr).toContain("old.html cannot be written: the disk is full");
});

posixTest("-o keeps symlinks and the file mode, and writes to /dev/stdout", async () => {
  const { runCli, directory, env } = await createTestEnvironment();
  const { id, stdout: markdown } = await runCli(QUESTION);
  const [linkPath, targetPath, logPath] = ["link.md", "target.md", "log.txt"].map((name) => join(directory, name));
  fs.symlinkSync("target.md", linkPath);
  await runCli("export", id, "-o", linkPath);
  expect(fs.readFileSync(targetPath, "utf8")).toBe(markdown);
  fs.chmodSync(targetPath, 0o660);
  await runCli("export", id, "--format", "json", "-o", linkPath);
  expect(JSON.parse(fs.readFileSync(targetPath, "utf8")).id).toMatch(new RegExp(`^${id}`));
  expect([fs.lstatSync(linkPath).isSymbolicLink(), fs.statSync(targetPath).mode & 0o777]).toEqual([true, 0o660]);

  expect((await runCli("export", id, "-o", "/dev/stdout")).stdout).toBe(markdown);
  fs.writeFileSync(logPath, "header\n");
  const descriptor = fs.openSync(logPath, "a");
  spawnSync(process.execPath, [CLI_PATH, "export", id, "-o", "/dev/stdout"], { env, stdio: ["ignore", descriptor] });
  fs.closeSync(descriptor);
  expect(fs.readFileSync(logPath, "utf8")).toBe(`header\n${markdown}`);
});
