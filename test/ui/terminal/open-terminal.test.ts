import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { ASK_USER_REPLY, BROAD_PLAN, BROAD_QUESTION, PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";
import { hasTmux, startTerminal } from "../../support/tmux.ts";

describe.skipIf(!hasTmux && !process.env.CI)("in a real terminal", () => {
  test("quitting after a usage error exits 2", async () => {
    const { runDossier, pressKeys, waitForText } = startTerminal(await createTestEnvironment());
    runDossier(`"${QUESTION}" --docs nowhere`);
    await waitForText("does not exist");
    pressKeys("C-c");
    await waitForText("exit 2");
  });

  test("-o saves the report that the screen shows", async () => {
    const environment = await createTestEnvironment();
    const { runDossier, pressKeys, waitForText } = startTerminal(environment);
    runDossier(`"${QUESTION}" -o report.html`);
    await waitForText("Done in");
    pressKeys("C-c");
    await waitForText("exit 0");
    expect(readFileSync(join(environment.directory, "report.html"), "utf8")).toMatch(/^<!doctype html>.*47 metres/is);
  });

  test("ask, quit at the question, resume by ID, steer, read the report, see a quotation and follow up", async () => {
    const researcherReply = Promise.withResolvers();
    const environment = await createTestEnvironment({
      script: { strategist: [ASK_USER_REPLY, BROAD_PLAN], researcher: () => researcherReply.promise },
    });
    const { runDossier, typeText, pressKeys, waitForText, captureScreen } = startTerminal(environment);
    runDossier();
    await waitForText("qwen3-test on llama-server · tavily");
    typeText(BROAD_QUESTION);
    await waitForText(`> ${BROAD_QUESTION}`);
    pressKeys("Enter");
    await waitForText(/Which tern do you mean\?\n❯ 1. the ship/);
    pressKeys("C-c");
    await waitForText("exit 3");
    runDossier(`resume ${/dossier resume (\w+)/.exec(captureScreen())[1]}`);
    await waitForText("Esc skip");
    pressKeys("Down", "Enter");
    await waitForText(/2. Lamp \| Varnholm lamp.*researcher, round 1: judging.*searched "Varnholm/s);
    typeText("the last keeper");
    pressKeys("Enter");
    await waitForText("Noted: the last keeper");
    researcherReply.resolve();
    await waitForText(/Sources.*Done in.*c citations/s);
    expect(captureScreen().match(/^Visitors$/gm)).toHaveLength(1);
    expect(environment.queries.at(-1)).toContain("the last keeper");
    expect(environment.model.getCalls("strategist")[1].prompt).toContain("I mean: the seabird");
    pressKeys("c");
    await waitForText(/Sentence 1 of.*✓ supported.*│ /s);
    pressKeys("q");
    await waitForText("a ask a follow-up");
    pressKeys("a");
    await waitForText("Ask about this research");
    typeText("plum jam jars");
    pressKeys("Enter");
    await waitForText(/does not answer this.*Tab research it/s);
    pressKeys("C-c");
    await waitForText("exit 0");
  });

  test("a plan is edited, a failure is retried, and Ctrl+C aborts the request", async () => {
    // A 400 is retried once in the plain OpenAI request format.
    const badRequest = { status: 400, body: { error: "out of memory" } };
    const environment = await createTestEnvironment({
      script: {
        writer: [badRequest, badRequest, { text: "The light was automated in 1978. The lamp", finish: "stall" }],
      },
    });
    const { runDossier, typeText, pressKeys, waitForText } = startTerminal(environment);
    runDossier(`--review "${BROAD_QUESTION}"`);
    await waitForText("Enter approve");
    pressKeys("d", "a");
    await waitForText("heading | search query");
    typeText("Maker | Skerry Works");
    pressKeys("Enter");
    await waitForText(/1. Lamp.*3. Maker \| Skerry Works.*Enter approve/s);
    pressKeys("Enter");
    await waitForText(/out of\s+memory.*r retry/s);
    pressKeys("r");
    await waitForText("│ The light was automated");
    pressKeys("C-c");
    await waitForText(/dossier resume \w{8}\nexit 130/);
    await vi.waitUntil(() => environment.model.getCalls("writer")[2].closed);
    expect(environment.queries.sort()).toEqual([
      "Skerry Works",
      "Varnholm lamp paraffin electric",
      "Varnholm visitors museum ferry",
    ]);
  });

  test.each([40, 80, 120])(
    "at %d columns the output has no screen clear, no colour and no escape sequence from a page",
    async (columns) => {
      const pages = [{ ...PAGES[0], title: "瓦恩灯塔\u001b]0;owned\u0007\u001b[2J Varnholm Lighthouse" }];
      const draft = `${"灯塔很高，".repeat(3)}\u001b[2J${Array.from({ length: 200 }, (_, index) => `塔${index}`).join("")}`;
      const environment = await createTestEnvironment({
        pages,
        env: { NO_COLOR: "1" },
        script: { writer: { text: draft, finish: "stall" } },
      });
      const { runDossier, runTmux, waitForText, pressKeys, captureScreen } = startTerminal(environment, columns, 20);
      const logPath = join(environment.directory, "output");
      runDossier(`"${QUESTION}"`);
      await waitForText("How tall");
      runTmux("pipe-pane", `cat > ${logPath}`);
      await waitForText(/塔[│\s]*1[│\s]*9[│\s]*9/);
      pressKeys("C-o");
      await waitForText("read 瓦恩灯塔");
      runTmux("resize-window", "-x", String(columns + 15));
      pressKeys("C-o");
      await waitForText(/塔[│\s]*1[│\s]*9[│\s]*9/);
      expect(captureScreen().match(/writer: Answer/g)).toHaveLength(1);
      expect(readFileSync(logPath, "utf8").replaceAll("\u001b", "ESC")).not.toMatch(/ESC\[2J|owned|ESC\[3\dm/);
    },
  );
});
