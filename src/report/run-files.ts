import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileAtomically } from "../atomic-write.ts";
import type { Store } from "../store/store.ts";
import { truncateText } from "../text/sanitize.ts";
import { getPageKey } from "../text/url.ts";
import type { Exchange, Passage, PlanSection } from "../types.ts";
import { formatPageOutcome } from "./page-outcome.ts";
import { renderHtml } from "./render/html.ts";
import { escapeMarkdown, formatMarkdownLink, renderReportAsMarkdown } from "./render/markdown.ts";

const MAX_SNIPPET_CHARS = 300;
const MAX_SLUG_CHARS = 40;

/** Renders the files in a run's directory from the store. The files are output only: no code reads them back. */
export class RunFiles {
  private readonly store: Store;
  private readonly runId: string;

  constructor(store: Store, runId: string) {
    this.store = store;
    this.runId = runId;
  }

  private writeFile(relativePath: string, blocks: string[]): void {
    const path = join(this.store.runs.getRunDirectory(this.runId), relativePath);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomically(path, `${blocks.filter(Boolean).join("\n\n").trimEnd()}\n`, 0o600);
  }

  /** The arguments are fields of the run's checkpoint. */
  writeBrief(question: string, clarifications: Exchange[], plan: PlanSection[]): void {
    this.writeFile("brief.md", [
      "# Brief",
      question.split("\n").map(escapeMarkdown).join("\n"),
      ...clarifications.map(
        (exchange) => `- ${escapeMarkdown(exchange.question)} **${escapeMarkdown(exchange.answer) || "(skipped)"}**`,
      ),
      plan.length > 0 ? "## Plan" : "",
      plan
        .map(
          ({ heading, queries }, index) =>
            `${index + 1}. ${escapeMarkdown(heading)}: ${queries.map(escapeMarkdown).join("; ")}`,
        )
        .join("\n"),
    ]);
  }

  /** Lists the stored hits of `query` with their outcomes, then each document's first passage in `documentMatches`. */
  writeSearchNote(searchNumber: number, query: string, documentMatches: Passage[]): void {
    const searches = this.store.getSearches(this.runId);
    const error = searches.getSearchError(query);
    const entries = (searches.getHits(query) ?? []).map(({ url, title, snippet }) => ({
      url,
      title,
      snippet,
      outcome: formatPageOutcome(searches.getPageRecord(getPageKey(url))),
    }));
    for (const { source, text } of documentMatches)
      if (!entries.some(({ url }) => url === source.url))
        entries.push({ ...source, snippet: truncateText(text, MAX_SNIPPET_CHARS), outcome: "read" });
    const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const slug = [...words.join("-")].slice(0, MAX_SLUG_CHARS).join("");
    // The numeric prefix avoids the file names that Windows reserves.
    this.writeFile(join("notes", `${String(searchNumber).padStart(2, "0")}-${slug}.md`), [
      `# ${escapeMarkdown(query)}`,
      error ? `Search failed: ${escapeMarkdown(error)}` : "",
      entries.length === 0 && !error ? "No results." : "",
      ...entries.map(
        ({ url, title, snippet, outcome }) =>
          `- ${formatMarkdownLink(title || url, url)}: ${escapeMarkdown(outcome)}\n  ${escapeMarkdown(snippet)}`,
      ),
    ]);
  }

  writeReport(): void {
    const report = this.store.runs.getReport(this.runId);
    if (!report) throw new Error(`Run ${this.runId} has no stored report`);
    this.writeFile("report.md", [renderReportAsMarkdown(report)]);
    this.writeFile("report.html", [renderHtml(report)]);
  }
}
