import { once } from "node:events";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { exportRun, frontEnd, list } from "../../graph/index.ts";
import manifest from "../../package.json" with { type: "json" };
import { createInterruptSignal } from "../shared/interrupt-signal.ts";
import type { Invocation } from "../shared/invocation.ts";
import { writeStderr } from "../shared/stdio.ts";
import { registerTools, type ToolDependencies } from "./tools.ts";

function registerReportResources(server: McpServer, options: ToolDependencies["options"]): void {
  const reportTemplate = new ResourceTemplate("dossier://reports/{id}", {
    list: async () => ({
      resources: (await list(options))
        .filter(({ status }) => status === "completed")
        .map(({ id, question }) => ({
          uri: `dossier://reports/${id}`,
          name: frontEnd.truncateText(frontEnd.toSingleLine(question), 100),
        })),
    }),
  });
  server.registerResource("reports", reportTemplate, { mimeType: "text/markdown" }, async ({ href }, { id }) => ({
    contents: [{ uri: href, mimeType: "text/markdown", text: await exportRun(String(id), "md", options) }],
  }));
}

export async function serve({ flags: { docs = [], search, ...flags }, env, warnings }: Invocation): Promise<number> {
  const providers = frontEnd.validateOptions({ ...flags, search }).search;
  writeStderr(...warnings);
  const policy = { directories: docs.map((path) => frontEnd.requireRealPath(path)), providers };
  const options = { ...flags, env, folders: policy.directories };
  const optionsSchema = await frontEnd.loadRunOptionsSchema();
  let server: McpServer | undefined;
  await using jobs = await frontEnd.createJobManager(options);
  const onJobEnd = (): void => server?.sendResourceListChanged();
  // The factory runs twice if a client probes with `server/discover` and then falls back to `initialize`.
  serveStdio(
    ({ era }) => {
      server = new McpServer({ name: "dossier", version: manifest.version });
      registerTools(server, { options, policy, jobs, era, onJobEnd, optionsSchema });
      registerReportResources(server, options);
      return server;
    },
    { onerror: ({ message }) => writeStderr(`MCP transport error: ${message}`) },
  );
  // The transport pauses stdin when it closes itself, as it does for a message over its buffer size.
  await Promise.race([
    once(process.stdin, "end"),
    once(process.stdin, "pause"),
    once(createInterruptSignal(), "abort"),
  ]);
  return 0;
}
