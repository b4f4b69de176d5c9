import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildProgram } from "../ui/cli/program.ts";
import { KEY_BINDINGS } from "../ui/terminal/key-bindings.ts";

const readText = (file) => readFileSync(file, "utf8");

test("the manual lists exactly the command's flags", () => {
  const program = buildProgram(() => {});
  const flags = [program, ...program.commands].flatMap(({ options }) => options.map(({ long }) => long));
  expect(new Set(readText("docs/commands.md").match(/(?<![\w-])--[a-z][a-z-]+/g))).toEqual(
    new Set([...flags, "--help"]),
  );
});

test("the manual lists every key", () => {
  for (const key of Object.values(KEY_BINDINGS).flat()) expect(readText("docs/terminal.md")).toContain(`\`${key}\``);
});

test("the manual lists every DOSSIER_ variable", () => {
  const sourceTexts = ["src", "graph"].flatMap((directory) =>
    readdirSync(directory, { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => readText(`${directory}/${name}`)),
  );
  for (const name of new Set(sourceTexts.join().match(/(?<=")DOSSIER_\w+/g)))
    expect(readText("docs/settings.md")).toContain(name);
});
