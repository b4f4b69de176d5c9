import { interrupt } from "@langchain/langgraph";
import { isAssent, parseInstructions, parseRequest, removeAssent } from "../../agents/shared/request.ts";
import { NO_PLAN_LIMITS, parsePlanLines } from "../../agents/shared/signals.ts";
import { stripControlCharacters } from "../../src/text/sanitize.ts";
import type { Clarification } from "../../src/types.ts";
import type { UserAnswer } from "../api.ts";
import { createEmptySection } from "../research/outline.ts";
import type { RunState, StateUpdate } from "../state.ts";

export const SUBJECT_PROMPT = "What would you like to research?";

function applyPlanReview(answer: UserAnswer): StateUpdate {
  const lines =
    typeof answer === "string"
      ? answer.split("\n")
      : answer.map(({ heading, queries }) => `1. ${[heading, ...queries].join(" | ")}`);
  const plan = lines.some((line) => line.includes("|")) ? parsePlanLines(lines, NO_PLAN_LIMITS) : [];
  if (plan.length > 0)
    return {
      isApproved: true,
      sections: plan.map((section) => ({ ...createEmptySection(section.heading), ...section })),
    };
  if (typeof answer !== "string" || isAssent(answer) || /^(1|go)[.!]?$/i.test(answer)) return { isApproved: true };
  return { strategistMessages: [{ role: "user", content: `Change the plan: ${answer}` }] };
}

function applyClarification(answer: string, { question, options }: Clarification): StateUpdate {
  const text = removeAssent(answer);
  const onlyOption = answer && !text && options.length === 1 ? options[0] : undefined;
  const selectedAnswer = (/^\d$/.test(text) ? options[Number(text) - 1] : onlyOption) ?? text;
  const clarifiedAnswer = isAssent(selectedAnswer) ? "" : selectedAnswer;
  const content = clarifiedAnswer
    ? `I mean: ${clarifiedAnswer}`
    : `${answer ? "Yes. " : ""}Choose the likeliest meaning.`;
  return { clarifications: [{ question, answer: clarifiedAnswer }], strategistMessages: [{ role: "user", content }] };
}

export function runHumanNode(state: RunState): StateUpdate {
  const { answer, clarification, question, subjectAnswerCount } = state;
  // Interrupt again if the caller resumed the thread without an answer, as Studio can.
  const userAnswer: UserAnswer = answer ?? interrupt(clarification);
  const input = Array.isArray(userAnswer) ? "" : stripControlCharacters(String(userAnswer)).trim();
  const clearedPrompt: StateUpdate = { answer: null, clarification: null };
  if (clarification?.question === SUBJECT_PROMPT) {
    const instructions = { ...state.instructions, ...parseInstructions(question), ...parseInstructions(input) };
    return { ...clearedPrompt, instructions, question: input || question, subjectAnswerCount: subjectAnswerCount + 1 };
  }
  const isReview = !clarification || clarification.plan;
  if (isReview && Array.isArray(userAnswer)) return { ...clearedPrompt, ...applyPlanReview(userAnswer) };
  // In a plan's `heading | query` lines, a language or a word count is part of a query.
  if (isReview && input.includes("|")) return { ...clearedPrompt, ...applyPlanReview(input) };
  const { text } = parseRequest(input);
  const update = { ...clearedPrompt, instructions: { ...state.instructions, ...parseInstructions(input) } };
  if (isReview) return { ...update, ...applyPlanReview(text) };
  return { ...update, ...applyClarification(text, clarification) };
}
