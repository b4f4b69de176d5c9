import type { Message, Model, Reply, Tool, ToolCall } from "../src/model/types.ts";
import { sanitizeSourceText, toSingleLine, truncateText } from "../src/text/sanitize.ts";
import { truncateToTokens } from "../src/text/tokens.ts";
import type { PlanSection } from "../src/types.ts";
import { type Brief, renderBrief } from "./shared/prompts.ts";

const SYSTEM_PROMPT = `You research a question with tools, one call at a time.
Search for each part of the plan. Read a page when its excerpt is promising but incomplete.
Note each finding with the numbers of the passages that state it.
When every part has findings, call no tool and reply SUFFICIENT: and a few words on why.`;

const createObjectSchema = (properties: Record<string, object>): Tool["parameters"] => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

export const TOOLS: Tool[] = [
  { name: "search", description: "Search for pages.", parameters: createObjectSchema({ query: { type: "string" } }) },
  {
    name: "read_page",
    description: "Read a page whose address you were given.",
    parameters: createObjectSchema({ url: { type: "string" } }),
  },
  {
    name: "note_finding",
    description: "Keep passages for a part of the plan.",
    parameters: createObjectSchema({
      heading: { type: "string" },
      passages: { type: "array", items: { type: "integer" } },
    }),
  },
];

export type Action =
  | { tool: "search"; query: string }
  | { tool: "read_page"; url: string }
  | { tool: "note_finding"; heading: string; passages: number[] }
  | { tool: "invalid"; errorMessage: string };

export function parseAction({ name, arguments: json }: ToolCall): Action {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool)
    return {
      tool: "invalid",
      errorMessage: `There is no tool "${truncateText(toSingleLine(name), 40)}". Use ${TOOLS.map((candidate) => candidate.name).join(", ")}.`,
    };
  const invalidAction: Action = {
    tool: "invalid",
    errorMessage: `${name} needs JSON arguments: ${(tool.parameters.required as string[]).join(", ")}.`,
  };
  try {
    const { query, url, heading, passages } = JSON.parse(json);
    const toArgumentText = (value: unknown): string => (typeof value === "string" ? toSingleLine(value) : "");
    if (name === "search")
      return toArgumentText(query) ? { tool: name, query: truncateText(toArgumentText(query), 200) } : invalidAction;
    if (name === "read_page") return toArgumentText(url) ? { tool: name, url: toArgumentText(url) } : invalidAction;
    const passageNumbers = (String(passages).match(/\d+/g) ?? []).map(Number);
    return passageNumbers.length > 0
      ? { tool: "note_finding", heading: truncateText(toArgumentText(heading), 90), passages: passageNumbers }
      : invalidAction;
  } catch {
    return invalidAction;
  }
}

export const TOOL_BRIEF_CONTEXT_FRACTION = 0.12;

export interface ToolTask {
  key: string;
  brief: Brief;
  sections: PlanSection[];
  /** The messages of each previous step: the reply and its tool results. */
  steps: Message[][];
}

/** Requests the next tool call. The oldest `steps` are omitted if the prompt exceeds the context window. */
export function chooseAction(model: Model, { key, brief, sections, steps }: ToolTask): Promise<Reply> {
  const plan = truncateToTokens(
    sections
      .map(({ heading, queries }) => `- ${sanitizeSourceText(heading)}: ${sanitizeSourceText(queries[0] ?? "")}`)
      .join("\n"),
    model.contextTokens / 8,
  );
  const buildMessages = (itemCount: number): Message[] => [
    { role: "system", content: SYSTEM_PROMPT },
    {
      role: "user",
      content: `Today is ${brief.today}.\n${renderBrief(brief, model, TOOL_BRIEF_CONTEXT_FRACTION)}\nPlan:\n${plan}`,
    },
    ...steps.slice(steps.length - itemCount).flat(),
  ];
  return model.ask({
    key,
    label: "researcher",
    maxTokens: 200,
    itemCount: steps.length,
    messages: buildMessages,
    tools: TOOLS,
  });
}
