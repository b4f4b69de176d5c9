import * as fc from "fast-check";
import { expect, test } from "vitest";
import { removeOperators } from "../../../src/search/operators.ts";

test.each([
  ["(site:a.example OR site:b.example) tower", "tower"],
  ["site:a.example OR site:b.example tower", "tower"],
  ["tower -site:a.example after:2020-01-01", "tower"],
  ["tower Site: a.example/docs", "tower"],
  ["allintitle: tower -intitle:lamp height", "tower height"],
  ["site:a.example", "a.example"],
])("removeOperators(%j) returns %j", (query, expected) => expect(removeOperators(query)).toBe(expected));

test.each(["HLA-B*57:01 test", "landing site: Apollo 11", "website:design", "std::vector", "https://a.example/x"])(
  "removeOperators(%j) returns the query unchanged",
  (query) => expect(removeOperators(query)).toBe(query),
);

test("removeOperators keeps all search terms in order", async () => {
  const term = fc.constantFrom("tower", "Höhe", "塔", "12:30", "C++");
  const operator = fc.constantFrom("", "site:a.example", "-site:b.example", "filetype:pdf", 'inurl:"a b"');
  await fc.assert(
    fc.property(fc.array(fc.tuple(operator, term), { minLength: 1 }), (pairs) => {
      const query = pairs.flat().filter(Boolean).join(" ");
      expect(removeOperators(query)).toBe(pairs.map(([, searchTerm]) => searchTerm).join(" "));
    }),
    { seed: 7 },
  );
});
