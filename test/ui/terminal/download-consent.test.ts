import { describe, expect, test } from "vitest";
import { QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";
import { startModelHub } from "../../support/tiny-model.ts";
import { hasTmux, startTerminal } from "../../support/tmux.ts";

const PROMPT = /\(469 MB\) from\s+127\.0\.0\.1:\d+\?/;
const PROGRESS_BAR = /░+ 0\/469 MB Downloading the reranker/;

/** The hub sends one byte of each file. `endResponses` ends the downloads, which then fail their hash check. */
async function startSession() {
  const responses = [];
  const { env, requestPaths } = await startModelHub(({ response }) => responses.push(response) && response.write("{"));
  const documentsDirectory = createTempDirectory({ "tower.md": "The Varnholm Lighthouse is 47 metres tall." });
  const terminal = startTerminal(await createTestEnvironment({ env }));
  const endResponses = () => responses.splice(0).map((response) => response.end());
  return { ...terminal, requestPaths, endResponses, docsFlag: `--docs ${documentsDirectory}` };
}

describe.skipIf(!hasTmux && !process.env.CI)("in a real terminal", () => {
  test("a run over documents asks once, and makes no request if the user declines", async () => {
    const { runDossier, waitForText, pressKeys, typeText, requestPaths, docsFlag } = await startSession();
    runDossier(`"${QUESTION}" ${docsFlag}`);
    await waitForText(PROMPT);
    pressKeys("n");
    await waitForText(/`dossier\s+setup`.*a ask a follow-up/s);
    pressKeys("a");
    await waitForText("Ask about this research");
    typeText(QUESTION);
    await waitForText(`> ${QUESTION}`);
    pressKeys("Enter");
    await waitForText(/Done in.*47 metres/s);
    expect(requestPaths).toEqual([]);
  });

  test("a run that is quit at the prompt asks again when resumed, and shows the download", async () => {
    const { runDossier, waitForText, pressKeys, captureScreen, endResponses, docsFlag } = await startSession();
    runDossier(`"${QUESTION}" ${docsFlag}`);
    await waitForText(PROMPT);
    pressKeys("C-c");
    await waitForText("exit 130");
    runDossier(`resume ${/dossier resume (\w+)/.exec(captureScreen())[1]}`);
    await waitForText(PROMPT);
    pressKeys("y");
    await waitForText(PROGRESS_BAR);
    endResponses();
    await waitForText(/are\s+unavailable.*Done in/s);
  });

  test("a run over a public source downloads without a prompt", async () => {
    const { runDossier, waitForText, requestPaths } = await startSession();
    runDossier(`"${QUESTION}"`);
    await waitForText(PROGRESS_BAR);
    expect(requestPaths).toHaveLength(1);
  });

  test.each([
    ["ask", PROMPT],
    ["setup", /Download 469 MB from 127/],
  ])("`%s` exits on Ctrl+C at its prompt, and downloads after a yes", async (command, prompt) => {
    const { runDossier, waitForText, pressKeys, typeText, requestPaths, docsFlag } = await startSession();
    const args = command === "ask" ? `ask "${QUESTION}" ${docsFlag}` : command;
    runDossier(args);
    await waitForText(prompt);
    pressKeys("C-c");
    await waitForText("exit 130");
    expect(requestPaths).toEqual([]);
    runDossier(args);
    await waitForText(/\[y\/n\]\s*$/);
    typeText("y\n");
    await waitForText(PROGRESS_BAR);
  });
});
