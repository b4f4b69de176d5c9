import { expect, test, vi } from "vitest";
import { ClarificationScreen } from "../../../../ui/terminal/screens/clarification-screen.tsx";
import { renderComponent } from "../render-component.tsx";

test.each([
  [["2", "\r"], "bird"],
  [["\u001b[A", "\r"], "bird"],
  [["1904 model", "\r"], "1904 model"],
  [["\t"], ""],
])("a question is answered with %j", async (chunks, expectedAnswer) => {
  const onAnswer = vi.fn();
  await renderComponent(
    <ClarificationScreen clarification={{ question: "Which?", options: ["ship", "bird"] }} onAnswer={onAnswer} />,
  ).sendInput(...chunks);
  expect(onAnswer.mock.calls).toEqual([[expectedAnswer]]);
});
