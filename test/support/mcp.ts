import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { CHILD_ENV, CLI_PATH } from "./test-environment.ts";

/** Connects the official MCP client to `cliPath`. Non-protocol output on the server's stdout fails the test. */
export async function connectMcpClient(
  { env, directory },
  { args = [], onElicit, cliPath = CLI_PATH, revision = "2025-11-25", clientName = "test" } = {},
) {
  const client = new Client(
    { name: clientName, version: "1" },
    {
      capabilities: onElicit ? { elicitation: {} } : {},
      ...(revision.startsWith("2025")
        ? { supportedProtocolVersions: [revision] }
        : { versionNegotiation: { mode: { pin: revision } } }),
    },
  );
  const protocolErrors = [];
  client.onerror = (error) => /JSON|Invalid/i.test(error.message) && protocolErrors.push(error.message);
  if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cliPath, "mcp", ...args],
      env: { ...CHILD_ENV, ...env },
      cwd: directory,
    }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(protocolErrors).toEqual([]);
  });
  const callTool = async (name, toolArguments, options) => {
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: toolArguments }, options);
    return { ...structuredContent, text: content[0].text, isError };
  };
  return { client, callTool };
}
