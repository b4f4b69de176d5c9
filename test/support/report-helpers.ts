import { extractPassages } from "./mock-model.ts";

export const getLastPrompt = ({ body }) => body.messages.at(-1).content;
export const getTitle = ({ markdown }) => markdown.split("\n")[0];
export const countBodyWords = ({ claims }) => claims.flatMap(({ text }) => text.split(" ")).length;
export const listSentences = (call) =>
  extractPassages(getLastPrompt(call)).flatMap(({ number, text }) =>
    text.split(/(?<=\.) /).map((sentence) => `${sentence} [${number}]`),
  );
export const copyAllSentences = (call) => listSentences(call).join(" ");
