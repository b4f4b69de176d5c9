import { expect, test, vi } from "vitest";
import { RunPickerScreen } from "../../../../ui/terminal/screens/run-picker-screen.tsx";
import { renderComponent } from "../render-component.tsx";

test("the run list is filtered by the typed text", async () => {
  const session = { resumeRun: vi.fn() };
  const runs = ["tower", "lamp"].map((question, index) => ({
    id: `a${index}`.padEnd(20, "f"),
    question,
    status: "paused",
    createdAt: new Date().toISOString(),
  }));
  const { sendInput, getFrame } = renderComponent(<RunPickerScreen session={session} runs={runs} />);
  await sendInput("lam");
  await vi.waitFor(() => expect(getFrame()).not.toContain("tower"));
  expect(getFrame()).toContain(" a1ffffff just now");
  await sendInput("\r");
  expect(session.resumeRun).toHaveBeenCalledWith(runs[1].id);
});
