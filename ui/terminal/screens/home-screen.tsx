import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import { frontEnd, type RunSummary } from "../../../graph/index.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextInput } from "../components/text-input.tsx";
import { TextRows } from "../components/text-rows.tsx";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import { formatRunRow, sortUnfinishedFirst } from "../run-list.ts";
import type { Session } from "../session.ts";
import { theme } from "../theme.ts";
import type { ViewState } from "../view-store.ts";

interface HomeScreenProps {
  session: Session;
  runs: RunSummary[];
  setup: ViewState["setup"];
}

export function HomeScreen({ session, runs, setup }: HomeScreenProps): ReactNode {
  const { columns, rows } = useWindowSize();
  useKeyHandler(({ action }) => action === "switch" && Boolean(session.showRuns("runPicker")));
  const setupLine = setup
    ? `${setup.model ?? "no model found yet"} · ${setup.search.join(", ")}`
    : "looking for a model…";
  const runRows = sortUnfinishedFirst(runs.slice(0, 20))
    .slice(0, Math.max(0, Math.min(5, rows - 14)))
    .map((run) => `  ${formatRunRow(run, columns)}`);
  const runHints = runs.length > 0 ? ["Tab pick a run", "↑ history"] : [];
  return (
    <>
      <TextRows lines={[theme.heading("Dossier"), theme.dim(frontEnd.toSingleLine(setupLine)), ""]} />
      <TextInput
        placeholder="What do you want to know?"
        history={[...new Set(runs.map(({ question }) => question))]}
        onSubmit={(question) => question && session.startResearch(question)}
      />
      <TextRows lines={runRows.length > 0 ? ["", ...runRows, ""] : [""]} />
      <KeyHints hints={["Enter research", ...runHints, "Ctrl+J new line", "Ctrl+C quit"]} />
    </>
  );
}
