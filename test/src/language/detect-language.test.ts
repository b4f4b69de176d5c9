import { expect, test } from "vitest";
import { detectLanguage } from "../../../src/language/detect-language.ts";

test.each([
  ["nl", ["Wat is de hoofdstad van Peru?", "Wat is fotosynthese?", "Hoe werkt een warmtepomp?"]],
  ["pl", ["Co to jest inflacja?", "Kim był Chopin?", "Jak wysoka jest latarnia morska Varnholm?"]],
  ["sv", ["Hur högt är Varnholms fyr?"]],
  ["tr", ["Varnholm feneri ne kadar yüksek?"]],
  ["uk", ["Яка висота маяка?"]],
  ["de", ["Was ist Inflation?", "Wie hoch ist der Leuchtturm?"]],
  ["fr", ["Qu'est-ce que l'inflation ?", "Histoire de la tour Eiffel"]],
  ["es", ["¿Cuál es la capital de Perú?"]],
  ["zh", ["瓦恩灯塔有多高？"]],
  [
    "en",
    [
      "Who was Johan van Oldenbarnevelt?",
      "History of Rio de la Plata",
      "Is Łódź in Województwo Łódzkie?",
      "What is Собор?",
    ],
  ],
  [
    undefined,
    ["Vincent van Gogh", "Lech Wałęsa", "Jan van der Heijden biography", "pasta carbonara recipe", "Rio de la Plata"],
  ],
])("detects %s", async (expectedLanguage, questions) => {
  for (const question of questions) expect(await detectLanguage(question), question).toBe(expectedLanguage);
});
