import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extractLines } from "../../../support/passages.ts";

const readHtml = (html) => extractLines(html, "text/html");

test.each([
  ["4.2 × 10<sup>−7</sup> g", "4.2 × 10^−7 g"],
  ["2<sup>32</sup> keys", "2^32 keys"],
  ["e<sup>x+1</sup> and (a+b)<sup>2</sup>", "e^(x+1) and (a+b)^2"],
  ["40 km<sup>2</sup> of <sup>14</sup>C and Ca<sup>2+</sup>", "40 km² of ¹⁴C and Ca^2+"],
  ["the 21<sup>st</sup> Acme<sup>®</sup>", "the 21st Acme®"],
  ["85<sup><a href='#n'>3</a></sup> staff", "85[3] staff"],
  ["85<a href='#n'><sup>3</sup></a> staff", "85[3] staff"],
  ["in 2019<sup>4</sup> by staff.<sup>1,2</sup>", "in 2019[4] by staff.[1,2]"],
  ["$19<sup>99</sup> for 3<sup>1</sup>/<sub>2</sub> kg", "$19.99 for 3 1/2 kg"],
  ["H<sub>2</sub>O and 101<sub>2</sub>", "H2O and 101_2"],
  ["<s>$5</s><span style='text-decoration: line-through'>$6</span> <ins>$4</ins>", "$4"],
  ["<span style='display:none'>0007</span>7 ships", "7 ships"],
  [
    "<math><mi>k</mi><mo>=</mo><mfrac><mn>3</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
    "\\(k=\\frac{3}{x^2}\\)",
  ],
  [
    `<span class="katex"><math><mi>a</mi><annotation encoding="application/x-tex">\\alpha</annotation></math><span>α</span></span>`,
    "\\(\\alpha\\)",
  ],
  ["Name <input value='Ann'><input type='hidden' value='x'><select><option>A<option selected>B</select>", "Name Ann B"],
])("reads %s as %s", async (html, expected) => expect(await readHtml(`<p>${html}</p>`)).toEqual([expected]));

test("a superscript after a number is a footnote mark if a note has that mark", async () => {
  expect(await readHtml("<p>85<sup>3</sup> had 10<sup>3</sup></p><p><sup>3</sup> With students.</p>")).toEqual([
    "85[3] had 10^3",
    "[3] With students.",
  ]);
});

test("lists keep their numbers, checkboxes and parent labels", async () => {
  const html = `<ol start="4" type="I"><li>Pack<ul><li><input type="checkbox" checked>Books<li><input type="checkbox">Lamps</ul>
    <li value="9">Leave</ol><ol reversed><li>Second<li>First</ol><dl><dt>Depth<dd>4 m</dl>`;
  expect(await readHtml(html)).toEqual([
    "IV. Pack",
    "IV. Pack › [x] Books",
    "IV. Pack › [ ] Lamps",
    "IX. Leave",
    "2. Second",
    "1. First",
    "Depth › 4 m",
  ]);
});

test.each([
  [
    `<caption>Fares</caption><thead><tr><td rowspan="2">Pier<td colspan="2">May<tr><td>Adult<td>Child</thead>
    <tfoot><tr><th>All<td>9<td>4</tfoot><tbody><tr><th rowspan="0">East<td>5<td>2<tr><td><p>4<p>or 3<td>2</tbody>`,
    [
      "{Fares} Pier: East | May Adult: 5 | May Child: 2",
      "{Fares} Pier: East | May Adult: 4 or 3 | May Child: 2",
      "{Fares} Pier: All | May Adult: 9 | May Child: 4",
    ],
  ],
  ["<tr><td>Bird<td>Habitat<td>Diet<tr><td>Tern<td>Coast<td>Fish", ["Bird: Tern | Habitat: Coast | Diet: Fish"]],
  ["<tr><td>Ash<td>12<td>3<tr><td>Elm<td>9<td>2", ["Ash | 12 | 3", "Elm | 9 | 2"]],
  ["<tr><td><h2>Tides</h2><p>High at noon.<td><p>Low at six.", ["{Tides} High at noon.", "{Tides} Low at six."]],
])("reads the table %s", async (html, expected) => expect(await readHtml(`<table>${html}</table>`)).toEqual(expected));

test("a long merged cell is repeated in part", async () => {
  const lines = await readHtml(
    `<table><tr><td rowspan="50">${"word ".repeat(300)}<td>0${"<tr><td>1".repeat(49)}</table>`,
  );
  expect(lines.join("").length).toBeLessThan(20_000);
  expect(lines.at(-1)).toMatch(/^word .*… \| 1$/);
});

test("a local file is read whole, and a heading in an aside ends with it", async () => {
  const html = `<h1>Staff</h1><section id="social-security"><p>Paid monthly.</section><aside><h2>Note</h2><p>Ask first.</aside>
    <div id="extra-leave" hidden>Five days.</div><h2>Closed in May</h2><footer></footer>`;
  expect(await readHtml(html)).toEqual([
    "{Staff} Paid monthly.",
    "{Staff › Note} Ask first.",
    "{Staff} Five days.",
    "{Staff} Closed in May",
  ]);
});

test("a code block keeps its lines and language", async () => {
  const html = `<pre class="language-py"><div><span class="lineno">1</span>if a:</div><div>  b[1]</div></pre>`;
  expect(await readHtml(html)).toEqual(["```py", "if a:", "  b[1]", "```"]);
});

test("property: no nesting of elements loses text", async () => {
  const wrapper = fc.constantFrom(
    ...["div", "b", "aside", "h2", "details", "blockquote", "sup"].map((tag) => [`<${tag}>`, `</${tag}>`]),
    ["<ol><li>", "</li></ol>"],
    ["<dl><dt>", "</dt><dd>x</dd></dl>"],
    ["<details><summary>", "</summary></details>"],
    ["<table><tr><th>", "</th><td>x</td></tr></table>"],
    ["<table><caption>", "</caption><tr><td>x</td><td>y</td></tr></table>"],
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(wrapper, { maxLength: 3 }), { minLength: 1, maxLength: 5 }),
      async (nestings) => {
        const html = nestings.map((wrappers, index) =>
          wrappers.reduce((inner, [open, close]) => open + inner + close, `word${index}`),
        );
        const text = (await readHtml(html.join(" "))).join("\n");
        for (const index of nestings.keys()) expect(text).toContain(`word${index}`);
      },
    ),
    { seed: 17, numRuns: 300 },
  );
});
