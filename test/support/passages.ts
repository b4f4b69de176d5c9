import { extractPage } from "../../src/documents/extract.ts";

/** Returns each line of each passage of `content`, after its heading path in braces if it has one. */
export async function extractLines(content, contentType, job = {}) {
  const defaults = { url: "https://coast.example/", title: "", isFile: true };
  const { blocks } = await extractPage({ ...defaults, content: Buffer.from(content), contentType, ...job });
  return blocks.flatMap(({ heading, text }) => text.split("\n").map((line) => (heading ? `{${heading}} ` : "") + line));
}
