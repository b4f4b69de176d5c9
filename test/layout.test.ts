import { globSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const LAYERS = ["ui", "graph", "agents", "src"];
const SHARED_DIRECTORIES = ["text", "language", "config", "tracing"];

const files = LAYERS.flatMap((layer) =>
  readdirSync(layer, { recursive: true }).map((name) => `${layer}/${name.replaceAll("\\", "/")}`),
).filter((file) => /\.tsx?$/.test(file));
const IMPORT_PATTERN = /(?:(?:import|export)( type)? [^;"]*from |import[ (]\s*)"(\.[^"]*\.tsx?)"/g;
const imports = files.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(IMPORT_PATTERN)].map(([, typeKeyword, specifier]) => ({
    file,
    isTypeOnly: Boolean(typeKeyword),
    target: posix.join(posix.dirname(file), specifier),
  })),
);
const getLayerIndex = (file) => LAYERS.indexOf(file.split("/")[0]);

/** Returns one cycle, formatted as "a -> b -> a", for each back edge of a depth-first traversal of `edges`. */
function findCycles(edges) {
  const edgesByFile = Map.groupBy(edges, ({ file }) => file);
  const visitedFiles = new Set();
  const visitFile = (file, ancestors) => {
    if (ancestors.includes(file)) return [[...ancestors.slice(ancestors.indexOf(file)), file].join(" -> ")];
    if (visitedFiles.has(file)) return [];
    visitedFiles.add(file);
    return (edgesByFile.get(file) ?? []).flatMap(({ target }) => visitFile(target, [...ancestors, file]));
  };
  return [...edgesByFile.keys()].flatMap((file) => visitFile(file, []));
}

test("no import cycle exists, including type-only and dynamic imports", () => {
  expect(findCycles(imports)).toEqual([]);
  const { file, target } = imports[0];
  expect(findCycles([...imports, { file: target, target: file }])).not.toEqual([]);
});

test("every test directory mirrors a source directory", () => {
  const testFiles = globSync(`test/{${LAYERS}}/**/*.{ts,tsx}`).map((file) => file.replaceAll("\\", "/"));
  const sourceDirectories = new Set([...LAYERS, ...files.map((file) => posix.dirname(file))]);
  expect(testFiles.length).toBeGreaterThan(0);
  expect(testFiles.filter((file) => !sourceDirectories.has(posix.relative("test", posix.dirname(file))))).toEqual([]);
});

test("no layer imports a higher layer", () => {
  expect(imports.length).toBeGreaterThan(200);
  expect(imports.filter(({ file, target }) => getLayerIndex(target) < getLayerIndex(file))).toEqual([]);
});

test("the front ends use only the library entry", () => {
  expect(
    imports.filter(
      ({ file, target }) => getLayerIndex(file) === 0 && getLayerIndex(target) > 0 && target !== "graph/index.ts",
    ),
  ).toEqual([]);
});

test("directories in src import only types and shared directories from each other", () => {
  const getSrcDirectory = (file) => /^src\/(\w+)\//.exec(file)?.[1];
  const crossesDirectories = ({ file, target, isTypeOnly }) =>
    !isTypeOnly &&
    getSrcDirectory(file) &&
    getSrcDirectory(target) &&
    ![getSrcDirectory(file), ...SHARED_DIRECTORIES].includes(getSrcDirectory(target));
  expect(imports.filter(crossesDirectories)).toEqual([]);
});

test("only the front ends print or exit", () => {
  expect(
    files.filter(
      (file) => getLayerIndex(file) > 0 && /console\.|process\.(exit|stdout|stderr)\b/.test(readFileSync(file, "utf8")),
    ),
  ).toEqual([]);
});

test("neither the code nor the package's scripts assume POSIX", () => {
  const posixPattern = /["'`]\/(tmp|dev|bin|usr|etc|proc)\b|process\.(get[ug]id|env\.HOME)|"(sh|bash|which|xdg-open)"/;
  expect(files.filter((file) => posixPattern.test(readFileSync(file, "utf8")))).toEqual([]);
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(
    Object.values(scripts).filter((line) => /\b(rm|cp|mv|chmod) |(?<!cross-env )\b[A-Z_]+=|[$';]/.test(line)),
  ).toEqual([]);
});
