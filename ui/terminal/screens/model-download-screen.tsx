import type { ReactNode } from "react";
import { frontEnd } from "../../../graph/index.ts";
import { ActionMenu, type MenuItem } from "../components/action-menu.tsx";
import type { Session } from "../session.ts";
import { theme } from "../theme.ts";

/** Asks whether to download the embedded engine and model when no model server is found. */
export function ModelDownloadScreen({ session, question }: { session: Session; question: string }): ReactNode {
  const { model, modelGigabytes, engineMegabytes } = frontEnd.getEmbeddedDownload();
  const messageLines = [
    theme.heading("No model server is running on this machine."),
    `Dossier can run one itself. It would download node-llama-cpp (about ${engineMegabytes} MB) and ${model.split("/").at(-1)} (${modelGigabytes} GB).`,
    "Or run `ollama pull qwen3:4b-instruct`, or load qwen3 in LM Studio and start its server, then retry.",
  ];
  const items: MenuItem[] = [
    ["y", "download and go on", () => session.startResearch(question, { embedded: true })],
    ["r", "retry", () => session.startResearch(question)],
    ["n", "no, quit", () => session.close()],
  ];
  return <ActionMenu message={messageLines.join("\n")} items={items} />;
}
