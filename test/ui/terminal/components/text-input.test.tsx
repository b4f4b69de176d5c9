import { expect, test, vi } from "vitest";
import { TextInput } from "../../../../ui/terminal/components/text-input.tsx";
import { renderComponent } from "../render-component.tsx";

test.each([
  [
    "moves and deletes",
    ["tower tall", "\u0017", "\u0001", "the ", "\u0005", "lamp", "\u001b[D", "\u007f", "\u001b[3~"],
    "the tower la",
  ],
  ["deletes a whole grapheme", ["灯塔👩‍🔬", "\u007f"], "灯塔"],
  ["inserts a bracketed paste as text", ["\u001b[200~one\rtwo\u001b[2J\r", "\u001b[201~"], "one\ntwo"],
  ["inserts an unbracketed paste as text", ["one\rtwo\r"], "one\ntwo"],
  ["decodes several keys in one chunk", ["one two three\u0017\u0017\u0001zero "], "zero one"],
  ["adds a line", ["one", "\n", "two"], "one\ntwo"],
  ["recalls history", ["draft", "\u001b[A", "\u001b[A", "\u001b[B"], "newer"],
])("TextInput %s", async (_, chunks, expectedText) => {
  const onSubmit = vi.fn();
  await renderComponent(<TextInput placeholder="" history={["newer", "older"]} onSubmit={onSubmit} />).sendInput(
    ...chunks,
    "\r",
  );
  expect(onSubmit.mock.calls).toEqual([[expectedText]]);
});

test("TextInput submits when Enter ends a chunk of text", async () => {
  const onSubmit = vi.fn();
  await renderComponent(<TextInput placeholder="" onSubmit={onSubmit} />).sendInput("tower\r");
  expect(onSubmit.mock.calls).toEqual([["tower"]]);
});
