import type { ReactNode } from "react";
import type { RunResult } from "../../../graph/index.ts";
import { ActionMenu, createNavigationItems, type MenuItem } from "../components/action-menu.tsx";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import type { Session } from "../session.ts";
import { CitationScreen } from "./citation-screen.tsx";

export function ResultScreen({ session, result }: { session: Session; result: RunResult }): ReactNode {
  const [isShowingCitations, setShowingCitations] = useSynchronousState(false);
  if (isShowingCitations()) return <CitationScreen findings={result} onClose={() => setShowingCitations(false)} />;
  const reportItems: MenuItem[] = [
    ["c", "citations", () => setShowingCitations(true)],
    ["o", "open in browser", () => session.openReport(result)],
    ["a", "ask a follow-up", () => session.startConversation(result.id)],
  ];
  return (
    <ActionMenu items={[...(result.status === "completed" ? reportItems : []), ...createNavigationItems(session)]} />
  );
}
