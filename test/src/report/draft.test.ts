import { expect, test } from "vitest";
import { parseDraft } from "../../../src/report/draft.ts";

test.each([
  "The passage of the bill took until 1923.",
  "The ferry's passage 12 days later was calm.",
  "The passage is 800 km wide.",
  "The passage on tolls never mentions that the ferry is free.",
  "From 1347 to 1351, the plague spread by two routes: sea and land.",
  "The word is not found in the biblical text.",
  "Word meanings are based on context.",
  "Sources say that the minister took bribes.",
  "It returns a List<String> of names.",
])("%j is not meta-commentary and is unchanged", (text) => {
  expect(parseDraft(text, false)[0].lines[0][0].text).toBe(text);
});

test("a list item labelled Source does not start a source list", () => {
  expect(parseDraft("- **Source:** Lake Orrin [1]\n- **Mouth:** Aldmouth [2]", false)[0].lines).toHaveLength(2);
});

test("an index in a code span is not a marker", () => {
  const [[statement]] = parseDraft("Call `main()` with `argv[1][0]` first [2].", false)[0].lines;
  expect(statement).toEqual({ text: "Call `main()` with `argv[1][0]` first.", markers: [2] });
});
