const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:.*\n){1,1000}?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const FIELD = /^["']?([\p{L}_][^:=\n"']{0,60}?)["']?[ \t]*(?::(?=\s|$)|=)([\s\S]*)$/u;

/** Returns the fields of YAML or TOML front matter with their values as written, and the text after it. */
export function splitFrontMatter(markdown: string): { fields: Map<string, string>; body: string } {
  const [match = "", , content = ""] = FRONT_MATTER.exec(markdown) ?? [];
  const entries = content
    .replace(/^[ \t]*#.*\n/gm, "")
    .trim()
    .split(/\n(?=[^\s\]-])/)
    .map((entry) => FIELD.exec(entry));
  const fields = new Map<string, string>();
  // Text between two thematic breaks is not front matter.
  if (entries.includes(null)) return { fields, body: markdown };
  for (const [, key = "", value = ""] of entries as RegExpExecArray[]) {
    const isBlockScalar = /^\s*[|>][-+]?\n/.test(value);
    const lines = value.split("\n").map((line) => line.trim().replace(/^- |^[|>][-+]?$/, ""));
    const text = lines.filter(Boolean).join(isBlockScalar ? " " : ", ");
    if (text) fields.set(key, text.replace(/^(["'])(.*)\1$|^\[(?!\[)(.*)\]$/, "$2$3"));
  }
  return { fields, body: markdown.slice(match.length) };
}
