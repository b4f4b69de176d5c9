import { AIMessage, type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import type { Message } from "./types.ts";

export function toLangChainMessage({ role, content, toolCalls, toolCallId = "" }: Message): BaseMessage {
  if (role === "system") return new SystemMessage(content);
  if (role === "user") return new HumanMessage(content);
  if (role === "tool") return new ToolMessage({ content, tool_call_id: toolCallId });
  const calls = toolCalls?.map(({ id, name, arguments: json }) => ({ id, name, args: JSON.parse(json) }));
  return new AIMessage({ content, tool_calls: calls });
}

/** Moves the system message into the first user message, since templates without a system role need alternating roles. */
export function mergeSystemMessage(messages: Message[]): Message[] {
  const [first, second, ...rest] = messages;
  if (first?.role !== "system" || second?.role !== "user") return messages;
  return [{ role: "user", content: `${first.content}\n\n${second.content}` }, ...rest];
}

/** Qwen3 obeys the last soft switch in the prompt, so it goes at the end of the last user message. */
export function appendNoThinkSwitch(messages: Message[]): Message[] {
  const lastUserIndex = messages.findLastIndex(({ role }) => role === "user");
  return messages.map((message, index) =>
    index === lastUserIndex ? { ...message, content: `${message.content}\n/no_think` } : message,
  );
}
