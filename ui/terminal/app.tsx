import { Box, Static, Text, useWindowSize } from "ink";
import { type ReactNode, useSyncExternalStore } from "react";
import { KEY_PRIORITY, useKeyHandler } from "./hooks/use-key-handler.ts";
import { renderMarkdown } from "./render-markdown.ts";
import { ClarificationScreen } from "./screens/clarification-screen.tsx";
import { DownloadConsentScreen } from "./screens/download-consent-screen.tsx";
import { ErrorScreen } from "./screens/error-screen.tsx";
import { FollowUpScreen } from "./screens/follow-up-screen.tsx";
import { HomeScreen } from "./screens/home-screen.tsx";
import { ModelDownloadScreen } from "./screens/model-download-screen.tsx";
import { PlanReviewScreen } from "./screens/plan-review-screen.tsx";
import { ProgressScreen } from "./screens/progress-screen.tsx";
import { ResultScreen } from "./screens/result-screen.tsx";
import { RunPickerScreen } from "./screens/run-picker-screen.tsx";
import type { Session } from "./session.ts";
import type { ViewState, ViewStore } from "./view-store.ts";

function renderScreen({ screen, setup, downloadPrompt }: ViewState, session: Session): ReactNode {
  switch (screen.kind) {
    case "home":
      return <HomeScreen session={session} runs={screen.runs} setup={setup} />;
    case "runPicker":
      return <RunPickerScreen session={session} runs={screen.runs} />;
    case "progress":
      return downloadPrompt ? (
        <DownloadConsentScreen {...downloadPrompt} />
      ) : (
        <ProgressScreen session={session} {...screen} />
      );
    case "clarification": {
      const { runId, clarification } = screen;
      const AnswerScreen = clarification.plan ? PlanReviewScreen : ClarificationScreen;
      return <AnswerScreen clarification={clarification} onAnswer={(answer) => session.resumeRun(runId, answer)} />;
    }
    case "result":
      return <ResultScreen session={session} {...screen} />;
    case "followUp":
      return <FollowUpScreen session={session} {...screen} />;
    case "modelDownload":
      return <ModelDownloadScreen session={session} {...screen} />;
    case "error":
      return <ErrorScreen session={session} {...screen} />;
    case "closed":
      return null;
  }
}

export function App({ session, view }: { session: Session; view: ViewStore }): ReactNode {
  const state = useSyncExternalStore(view.subscribe, () => view.state);
  const { columns } = useWindowSize();
  useKeyHandler(
    ({ action }) => (action === "interrupt" || action === "endOfInput") && Boolean(session.close()),
    KEY_PRIORITY.app,
  );
  return (
    <>
      <Static items={state.scrollback}>
        {({ text, isMarkdown }, index) => (
          <Box key={index} width={columns}>
            <Text>{isMarkdown ? `\n${renderMarkdown(text, columns)}\n` : text}</Text>
          </Box>
        )}
      </Static>
      <Box flexDirection="column">{renderScreen(state, session)}</Box>
    </>
  );
}
