import { onTestFinished } from "vitest";
import { startLoopbackServer } from "../../bench/harness/loopback.ts";
import { BROAD_PLAN } from "./pages.ts";

function detectRole({ messages, tools }) {
  const systemPrompt = messages[0].content;
  if (tools) return "agent";
  if (systemPrompt.includes("ASK_USER")) return "strategist";
  if (systemPrompt.includes("SUFFICIENT")) return "researcher";
  if (systemPrompt.includes("follow-up")) return "analyst";
  return systemPrompt.includes("NO_EVIDENCE") ? "writer" : "other";
}

export const extractPassages = (prompt) =>
  [...prompt.matchAll(/^\[(\d+)\] (.*)$/gm)].map(([, number, text]) => ({ number, text }));

/** Returns the citation marker of the first passage in `prompt` that contains `substring`. */
export const findMarker = (prompt, substring) =>
  `[${extractPassages(prompt).find(({ text }) => text.includes(substring))?.number}]`;

const splitSentences = (text) => text.split(/(?<=\.) |(?<=。)/);
const countMatchingWords = (text, words) => words.filter((word) => text.toLowerCase().includes(word)).length;

/** Returns the words of the question in `body`, and the passage that contains most of them. */
function findBestPassage({ messages }) {
  const prompt = messages.findLast(({ content }) => extractPassages(content).length > 0).content;
  const question = (/is known about: (.*)/.exec(prompt) ?? /.*Question: (.*)/s.exec(prompt))[1].split("\n")[0];
  const words = question.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  const [passage] = extractPassages(prompt).sort(
    (a, b) => countMatchingWords(b.text, words) - countMatchingWords(a.text, words),
  );
  return { ...passage, question, words };
}

/** Cites the first two sentences of the passage that shares the most words with the question. */
function buildCitedReply({ body }) {
  const { number, text } = findBestPassage(body);
  return splitSentences(text)
    .slice(0, 2)
    .map((sentence) => `${sentence} [${number}]`)
    .join(" ");
}

/** A researcher's answer to a question for one fact: the cited `sentence`, then the signal with `span`. */
export const createFinding =
  (sentence, span, passageText = span) =>
  ({ prompt }) =>
    `${sentence} ${findMarker(prompt, passageText)}\nSUFFICIENT: ${span}`;

/** Answers with the sentence of the best passage that shares the most words with the question, names last. */
function buildFinding({ body }) {
  const { number, text, question, words } = findBestPassage(body);
  const lowercaseWords = words.filter((word) => question.includes(word));
  const scoreSentence = (sentence) =>
    countMatchingWords(sentence, lowercaseWords) * words.length + countMatchingWords(sentence, words);
  const [sentence] = splitSentences(text).sort((a, b) => scoreSentence(b) - scoreSentence(a));
  const span = /\d[\d,]* \p{L}+/u.exec(sentence)?.[0] ?? sentence;
  return `${sentence} [${number}]\nSUFFICIENT: ${span}`;
}

/** A researcher reply without an answer. For one fact, the writer then answers from the passages. */
export const SUFFICIENT_REPLY = "SUFFICIENT: it is covered";

/** Only the examples of the prompt for one fact have a cited sentence before the signal. */
export const isFactCall = ({ body }) =>
  body.messages.some(({ role, content }) => role === "assistant" && /\[\d+\].*\nSUFFICIENT:/.test(content));

const DEFAULT_REPLIES = {
  strategist: ({ prompt }) =>
    prompt.includes("overview")
      ? BROAD_PLAN
      : `PLAN:\n1. Answer | ${/.*Question: ([^\n]*)/s.exec(prompt)[1]} facts figures`,
  // A finding would leave a scripted writer uncalled.
  researcher: (call, script) => (isFactCall(call) && !script.writer ? buildFinding(call) : SUFFICIENT_REPLY),
  writer: buildCitedReply,
  analyst: buildCitedReply,
  other: "Hello there, the river runs on.",
};

/** Each server's routes, from its documented contract. */
export const SERVERS = {
  llama: ({ context = 4096, slots = 1, tools = true }) => ({
    "/v1/models": { data: [{ id: "qwen3-test" }] },
    "/props": {
      default_generation_settings: { n_ctx: context },
      total_slots: slots,
      chat_template_caps: { supports_tools: tools },
    },
  }),
  ollama: ({ names = ["qwen3:8b"], loadedModels = [], trainedContext = 40960 } = {}) => ({
    "/api/tags": { models: names.map((name) => ({ name })) },
    "/api/ps": { models: loadedModels },
    "/api/show": { model_info: { "qwen3.context_length": trainedContext }, capabilities: ["completion", "tools"] },
  }),
  generic: () => ({ "/v1/models": { data: [{ id: "qwen3-test" }] } }),
};

const countTokens = (text) => Math.ceil(text.length / 4);

/** Writes a reply in the NDJSON format of Ollama's /api/chat. */
function streamOllamaReply({ text = "", reasoning, toolCalls, error, finish = "stop" }, { response }, body) {
  const writeLine = (fields) => response.write(`${JSON.stringify({ model: body.model, ...fields })}\n`);
  const writeMessage = (fields, metadata) =>
    writeLine({ message: { role: "assistant", content: "", ...fields }, done: false, ...metadata });
  response.writeHead(200, { "content-type": "application/x-ndjson" });
  if (reasoning) writeMessage({ thinking: reasoning });
  for (const content of text.match(/.{1,12}/gs) ?? []) writeMessage({ content });
  if (toolCalls)
    writeMessage({ tool_calls: toolCalls.map(([name, args]) => ({ function: { name, arguments: args } })) });
  if (finish === "stall") return;
  const usage = { prompt_eval_count: countTokens(JSON.stringify(body.messages)), eval_count: countTokens(text) };
  if (error) writeLine({ error });
  else writeMessage({}, { done: true, done_reason: finish, ...usage });
  response.end();
}

async function streamOpenAiReply(reply, { response }, body) {
  const {
    text = "",
    chunks = text.match(/.{1,12}/gs) ?? [],
    reasoning,
    toolCalls,
    finish = "stop",
    model = body.model,
  } = reply;
  const writeChunk = (fields) =>
    response.write(`data: ${JSON.stringify({ id: "c", object: "chat.completion.chunk", model, ...fields })}\n\n`);
  const writeDelta = (fields, finish_reason = null) =>
    writeChunk({ choices: [{ index: 0, delta: fields, finish_reason }] });
  response.writeHead(200, { "content-type": "text/event-stream" });
  writeDelta({ role: "assistant", content: "" });
  if (reasoning) writeDelta({ reasoning });
  for (const content of chunks) writeDelta({ content });
  for (const [index, [name, args]] of (toolCalls ?? []).entries()) {
    writeDelta({
      tool_calls: [
        {
          index,
          id: `t${index}`,
          type: "function",
          function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
        },
      ],
    });
  }
  if (finish === "stall") return;
  if (finish === "drop") return response.end();
  writeDelta({}, finish);
  const prompt_tokens = reply.promptTokens ?? countTokens(JSON.stringify(body.messages));
  const completion_tokens = countTokens(chunks.join(""));
  writeChunk({
    choices: [],
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
  });
  response.end("data: [DONE]\n\n");
}

class RepeatedReply {
  constructor(reply) {
    this.reply = reply;
  }
}

/** As the last entry of a list, serves that call and every later one. Without `reply`, serves the role's default. */
export const repeatReply = (reply) => new RepeatedReply(reply);

/**
 * `script` maps each role to a reply or a function of the call, which serves every call, or to a list with one of
 * those per call. An undefined reply selects the role's default. A call past the end of a list fails the test.
 */
export async function startModel(script = {}, routes = SERVERS.llama({})) {
  const calls = [];
  const scriptErrors = [];
  const server = await startLoopbackServer(async (exchange) => {
    const { url, sendJson, request, response } = exchange;
    const isOllamaChat = url.pathname === "/api/chat" && routes["/api/tags"] && routes["/api/chat"] !== false;
    if (url.pathname !== "/v1/chat/completions" && !isOllamaChat) {
      const route = routes[url.pathname] ?? routes["*"];
      if (!route) return sendJson({ error: "not found" }, 404);
      const routeBody = typeof route === "function" ? await route(calls, exchange) : route;
      return response.headersSent ? undefined : sendJson(routeBody);
    }
    const body = JSON.parse(exchange.body);
    const call = {
      role: detectRole(body),
      path: url.pathname,
      body,
      headers: request.headers,
      prompt: body.messages.map(({ content }) => content).join("\n"),
      closed: false,
    };
    const callIndex = calls.filter(({ role }) => role === call.role).length;
    calls.push(call);
    response.on("close", () => Object.assign(call, { closed: true }));
    const entries = Array.isArray(script[call.role]) ? script[call.role] : [repeatReply(script[call.role])];
    if (callIndex >= entries.length && !(entries.at(-1) instanceof RepeatedReply)) {
      const message = `The mock model received ${call.role} call ${callIndex + 1}, but script.${call.role} has length ${entries.length}.`;
      scriptErrors.push(message);
      return sendJson({ error: { message } }, 400);
    }
    const listEntry = entries[Math.min(callIndex, entries.length - 1)];
    const entry = listEntry instanceof RepeatedReply ? listEntry.reply : listEntry;
    const scriptedReply =
      (typeof entry === "function" ? await entry(call, response) : entry) ?? DEFAULT_REPLIES[call.role];
    // A script function can write the response itself.
    if (response.headersSent) return;
    const reply = typeof scriptedReply === "function" ? scriptedReply(call, script) : scriptedReply;
    response.setHeaders(new Headers(reply.headers));
    if (reply.status) return sendJson(reply.body, reply.status);
    await (isOllamaChat ? streamOllamaReply : streamOpenAiReply)(
      typeof reply === "string" ? { text: reply } : reply,
      exchange,
      body,
    );
  });
  // The product can retry or absorb an error status, so the error is thrown where the product cannot catch it.
  onTestFinished(async () => {
    await server.close();
    if (scriptErrors.length > 0) throw new Error(scriptErrors.join("\n"));
  });
  return {
    url: server.url,
    close: server.close,
    calls,
    script,
    getCalls: (role) => calls.filter((call) => call.role === role),
  };
}
