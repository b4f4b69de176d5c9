import { chmod, copyFile, readFile, rm } from "node:fs/promises";
import { build, type Plugin } from "esbuild";

/** Hides `process.env` from libraries that would read unrelated API keys, headers and tracing flags from it. */
const sealEnvironmentPlugin: Plugin = {
  name: "seal-environment",
  setup(bundler) {
    const filter = /node_modules[\\/](@langchain|@langfuse|@opentelemetry|@tavily|langsmith|openai)[\\/].*\.[cm]?js$/;
    bundler.onLoad({ filter }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/(?<![\w.$])(globalThis\.)?process\??\.env\b/g, "Object()"),
      loader: "js",
    }));
  },
};

/** Stubs for modules that dependencies import for unused features. */
const MODULE_STUBS: Record<string, string> = {
  "react-devtools-core": "export default {}",
  "js-tiktoken": "export const encodingForModel = undefined",
  // Ink disables live rendering when CI is set, even on a terminal.
  "is-in-ci": "export default false",
  canvas: "throw new Error('not bundled')",
};

const stubModulesPlugin: Plugin = {
  name: "stub-modules",
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys(MODULE_STUBS).join("|")})$`);
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, ({ path }) => ({ contents: MODULE_STUBS[path] }));
  },
};

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "ui/cli/main.ts",
    index: "graph/index.ts",
    "inference-worker": "src/inference/inference-worker.ts",
    "extract-worker": "src/documents/extract-worker.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  keepNames: true,
  format: "esm",
  platform: "node",
  target: "node26",
  legalComments: "linked",
  external: ["better-sqlite3", "onnxruntime-node"],
  define: { "process.env.NODE_ENV": '"production"', "process.env.DEV": '"false"' },
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  plugins: [sealEnvironmentPlugin, stubModulesPlugin],
  logLevel: "warning",
});
// The PDFium module loads its WebAssembly binary from the directory of the bundle.
await copyFile("node_modules/@embedpdf/pdfium/dist/pdfium.wasm", "dist/pdfium.wasm");
await copyFile("node_modules/@embedpdf/pdfium/LICENSE.pdfium", "dist/pdfium.wasm.LEGAL.txt");
await chmod("dist/cli.js", 0o755);
