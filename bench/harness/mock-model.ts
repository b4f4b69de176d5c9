import { type LoopbackServer, startLoopbackServer } from "./loopback.ts";

export interface MockModel extends LoopbackServer {
  /** The `performance.now()` timestamp of each chat request. */
  requestTimes: number[];
}

const formatQueryList = (queries: string[]): string => queries.map((query) => `1. ${query}`).join("\n");

/** A zero-latency mock model: plans `queries`, requests two `followUpQueries` per round, and cites the prompt's passages. */
export async function startMockModel(queries: string[], followUpQueries: string[] = []): Promise<MockModel> {
  const requestTimes: number[] = [];
  const server = await startLoopbackServer(({ url, body, sendJson, response }) => {
    if (!body) return url.pathname === "/v1/models" ? sendJson({ data: [{ id: "instant" }] }) : sendJson({}, 404);
    requestTimes.push(performance.now());
    const [systemPrompt = "", ...turns]: string[] = JSON.parse(body).messages.map(
      ({ content }: { content: string }) => content,
    );
    const citedPassages = [...turns.join("\n").matchAll(/^(\[\d+\]) (.*)$/gm)]
      .slice(0, 4)
      .map(([, marker, passage]) => `${passage} ${marker}`);
    const pendingQueries = followUpQueries.filter((query) => !turns.at(-1)?.includes(query)).slice(0, 2);
    const assessment =
      pendingQueries.length > 0 ? `CONTINUE: more\n${formatQueryList(pendingQueries)}` : "SUFFICIENT: yes";
    const content = systemPrompt.includes("ASK_USER")
      ? `PLAN:\n${formatQueryList(queries)}`
      : systemPrompt.includes("SUFFICIENT")
        ? assessment
        : citedPassages.join("\n\n");
    const chunk = { choices: [{ index: 0, delta: { role: "assistant", content }, finish_reason: "stop" }] };
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  return { ...server, requestTimes };
}
