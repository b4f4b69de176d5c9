import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import type { Clarification, PlanSection, UserAnswer } from "../../../graph/index.ts";
import { formatPlan } from "../../shared/format.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextInput } from "../components/text-input.tsx";
import { TextRows } from "../components/text-rows.tsx";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import { formatSelectionRows, moveSelection, numberItems } from "../list-selection.ts";
import { theme } from "../theme.ts";

interface PlanReviewScreenProps {
  clarification: Clarification;
  onAnswer(answer: UserAnswer): void;
}

type InputMode = "edit" | "add" | "feedback";

const INPUT_MODES_BY_KEY: Record<string, InputMode> = { e: "edit", a: "add", t: "feedback" };
const PLACEHOLDERS: Record<InputMode, string> = {
  edit: "heading | search query",
  add: "heading | search query",
  feedback: "What should change?",
};

function parsePlanLine(line: string): PlanSection {
  const [heading = "", ...queries] = line.split("|").map((field) => field.trim());
  return { heading, queries: queries.length > 0 ? queries : [heading] };
}

export function PlanReviewScreen({
  clarification: { question, plan = [] },
  onAnswer,
}: PlanReviewScreenProps): ReactNode {
  const { rows } = useWindowSize();
  const [getPlanLines, setPlanLines] = useSynchronousState(formatPlan(plan));
  const [getSelectedIndex, setSelectedIndex] = useSynchronousState(0);
  const [getInputMode, setInputMode] = useSynchronousState<InputMode | undefined>(undefined);
  useKeyHandler((keyPress) => {
    if (getInputMode()) return keyPress.action === "dismiss" && setInputMode(undefined);
    if (keyPress.action === "submit") onAnswer(getPlanLines().map(parsePlanLine));
    if (keyPress.text === "d" && getPlanLines().length > 1) {
      setPlanLines(getPlanLines().toSpliced(getSelectedIndex(), 1));
      return setSelectedIndex(Math.min(getSelectedIndex(), getPlanLines().length - 1));
    }
    const nextMode = INPUT_MODES_BY_KEY[keyPress.text ?? ""];
    if (nextMode) return setInputMode(nextMode);
    const nextIndex = moveSelection(getSelectedIndex(), getPlanLines().length, keyPress);
    return nextIndex !== undefined && setSelectedIndex(nextIndex);
  });
  const inputMode = getInputMode();
  const submitInput = (text: string): void => {
    if (text && inputMode === "feedback") onAnswer(text);
    else if (text)
      setPlanLines(inputMode === "edit" ? getPlanLines().with(getSelectedIndex(), text) : [...getPlanLines(), text]);
    setInputMode(undefined);
  };
  const planRows = formatSelectionRows(numberItems(getPlanLines()), getSelectedIndex(), Math.max(1, rows - 12));
  return (
    <>
      <TextRows lines={["", theme.heading(question), ...planRows, ""]} />
      {inputMode && (
        <TextInput
          placeholder={PLACEHOLDERS[inputMode]}
          initialText={inputMode === "edit" ? getPlanLines()[getSelectedIndex()] : ""}
          onSubmit={submitInput}
        />
      )}
      <KeyHints
        hints={
          inputMode
            ? ["Enter save", "Esc cancel"]
            : ["Enter approve", "e edit", "a add", "d delete", "t tell the strategist", "Ctrl+C pause and quit"]
        }
      />
    </>
  );
}
