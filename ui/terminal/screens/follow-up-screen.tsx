import type { ReactNode } from "react";
import type { Answer } from "../../../graph/index.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextInput } from "../components/text-input.tsx";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import type { Session } from "../session.ts";
import { CitationScreen } from "./citation-screen.tsx";

interface FollowUpScreenProps {
  session: Session;
  /** Restricts answers to this run. */
  runId?: string;
  lastAnswer?: Answer;
}

export function FollowUpScreen({ session, runId, lastAnswer }: FollowUpScreenProps): ReactNode {
  const [isShowingCitations, setShowingCitations] = useSynchronousState(false);
  const isAnswered = lastAnswer?.status === "completed";
  useKeyHandler(({ action }) => {
    if (action === "dismiss") void session.showRuns("home");
    if (action === "switch" && lastAnswer && !isAnswered) session.startResearch(lastAnswer.question);
    return action === "switch" && isAnswered && setShowingCitations(true);
  });
  if (lastAnswer && isShowingCitations())
    return <CitationScreen findings={lastAnswer} onClose={() => setShowingCitations(false)} />;
  const tabHints = lastAnswer ? [isAnswered ? "Tab citations" : "Tab research it"] : [];
  return (
    <>
      <TextInput
        placeholder={runId ? "Ask about this research" : "Ask about your saved research"}
        onSubmit={(question) => question && session.askFollowUp(question, runId)}
      />
      <KeyHints hints={["Enter ask", ...tabHints, "Esc new question", "Ctrl+C quit"]} />
    </>
  );
}
