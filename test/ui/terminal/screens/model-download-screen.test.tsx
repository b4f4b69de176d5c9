import { expect, test, vi } from "vitest";
import { ModelDownloadScreen } from "../../../../ui/terminal/screens/model-download-screen.tsx";
import { renderComponent } from "../render-component.tsx";

test("the screen shows the download size and waits for confirmation", async () => {
  const session = { startResearch: vi.fn() };
  const { sendInput, getFrame } = renderComponent(<ModelDownloadScreen session={session} question="q" />);
  expect(getFrame()).toMatch(/\d+ MB\).*\([\d.]+\s+GB\)/s);
  await sendInput("\r", "y");
  expect(session.startResearch.mock.calls).toEqual([["q", { embedded: true }]]);
});
