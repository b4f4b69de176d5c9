import { expect, test } from "vitest";
import { connectMcpClient } from "../../support/mcp.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";
import { startModelHub } from "../../support/tiny-model.ts";

test("tools that use only documents download no model and send the notice as progress", async () => {
  const { env, requestPaths } = await startModelHub(() => {});
  const documentsDirectory = createTempDirectory({ "tower.md": "The Varnholm Lighthouse is 47 metres tall." });
  const { callTool } = await connectMcpClient(await createTestEnvironment({ env }), {
    args: ["--docs", documentsDirectory],
  });
  for (const toolName of ["deep_research", "ask_research"]) {
    const messages = [];
    await callTool(toolName, { question: QUESTION }, { onprogress: ({ message }) => messages.push(message) });
    expect(messages.filter((message) => message.includes("`dossier setup`"))).toHaveLength(1);
  }
  expect(requestPaths).toEqual([]);
});
