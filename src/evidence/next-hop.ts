import { mergePatterns } from "../language/registry.ts";

const IDENTIFICATION = new RegExp(mergePatterns("identifications"), "i");
const NAMING_QUESTION = new RegExp(mergePatterns("namingQuestions"), "i");

/**
 * If `sentence` only identifies something that `question` describes, returns the question with `name` in place of the
 * description. "The state where Pune lies is Maharashtra" turns "Who governs the state where Pune lies?" into
 * "Who governs Maharashtra?".
 */
export function createNextHopQuestion(
  question: string,
  sentence: string,
  name: string | undefined,
): string | undefined {
  const statement = sentence.replace(/\.$/, "");
  if (!name || !/^\p{Lu}/u.test(name) || !statement.endsWith(name)) return undefined;
  const predicate = statement.slice(0, -name.length).trimEnd();
  if (!IDENTIFICATION.test(predicate)) return undefined;
  const description = predicate.slice(0, predicate.lastIndexOf(" "));
  const [prefix = "", suffix] = question.split(new RegExp(RegExp.escape(description), "i"));
  if (suffix === undefined) return undefined;
  const isAnswered = !/\p{L}/u.test(suffix) && NAMING_QUESTION.test(prefix.trim());
  return isAnswered ? undefined : `${prefix}${name}${suffix}`;
}
