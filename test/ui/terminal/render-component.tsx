import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { render } from "ink-testing-library";
import { onTestFinished } from "vitest";
import { KeyboardContext } from "../../../ui/terminal/hooks/use-key-handler.ts";
import { Keyboard } from "../../../ui/terminal/keyboard.ts";

export function renderComponent(element) {
  const stdin = new PassThrough();
  const { lastFrame, unmount } = render(
    <KeyboardContext value={new Keyboard(stdin, { write() {} })}>{element}</KeyboardContext>,
  );
  onTestFinished(unmount);
  const sendInput = async (...chunks) => {
    for (const chunk of chunks) await new Promise((resolve) => stdin.write(chunk, () => setTimeout(resolve, 5)));
  };
  return { sendInput, getFrame: () => stripVTControlCharacters(lastFrame()) };
}
