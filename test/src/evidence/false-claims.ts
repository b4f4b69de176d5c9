import { TOWER } from "./fixtures.ts";

/** [claim, evidence, question]: each claim is false or unsupported, and must be rejected with and without the models. */
export const FALSE_CLAIMS = [
  ["The tower is not 47 metres tall.", TOWER],
  ["The tower is 1871 metres tall.", TOWER],
  ["The tower inspired painters, poets and many composers.", TOWER],
  ["The tower inspired generations of painters and poets.", TOWER],
  ["Bananas ripen quickly beside apples.", TOWER],
  ["The whole coast called the candle a keeper.", TOWER],
  ["The keeper drowned the following year.", TOWER],
  ["Lindqvist called it a candle for the whole coast.", TOWER],
  ["In 2020 the tower was 47 metres tall.", TOWER, "How tall was it in 2020?"],
  ["The tower is 52 metres tall.", TOWER, "Is the tower 52 metres tall?"],
  ["Oskar Dahl designed the tower.", "Anna Dahl designed the tower."],
  ["The tower leans.", "There is no evidence that the tower leans."],
  ["The reef was seen by Anna Holm in 1874.", "The reef was seen by Anna Holm in 1871 and by Nils Berg in 1874."],
  ["The town lost 9,000 of its 9,000 people.", "The town lost half of its 9,000 people."],
  ["The lamp was automated in 1923.", "The lamp burned paraffin until 1923. The lamp was automated in 1978."],
  ["The tower was painted red in 1955.", "The tower is 47 metres tall. The ferry began in 1955."],
  ["The ferry changed trade for good.", "The ferry began in 1955."],
  ["The ferry brought wealth to fishing families.", "The ferry began in 1955."],
  [
    "The larger ferry carries 500 passengers.",
    "The larger ferry carries 320 passengers and the smaller ferry carries 180 passengers.",
  ],
  // A reversed cause, swapped parties, a rejected proposal told as fact and a loose addition, in the source's own words.
  ["The collapse of the foundry caused the fire.", "The fire caused the collapse of the foundry."],
  ["The harbour board sued the ferry company.", "The ferry company sued the harbour board."],
  [
    "The council moved the lighthouse inland.",
    "The council rejected a proposal that would have moved the lighthouse inland.",
  ],
  [
    "The museum shows the original lens to protect the boathouse.",
    "The museum shows the original lens. A sea wall was built to protect the boathouse.",
  ],
].map(([claim, evidence, question = ""]) => [claim, evidence, question]);
