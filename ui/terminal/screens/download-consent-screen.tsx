import type { ReactNode } from "react";
import { ActionMenu, type MenuItem } from "../components/action-menu.tsx";
import type { DownloadPrompt } from "../view-store.ts";

export function DownloadConsentScreen({ question, onAnswer }: DownloadPrompt): ReactNode {
  const items: MenuItem[] = [
    ["y", "download", () => onAnswer(true)],
    ["n", "continue without them", () => onAnswer(false)],
  ];
  return <ActionMenu message={question} items={items} />;
}
