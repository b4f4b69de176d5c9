import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText } from "../../../src/text/decode.ts";

test("property: one stray byte changes no other character of UTF-8 text", async () => {
  const text = fc.constantFrom("Zoë paid. ", "It costs £5 — or so. ", "図書館の蔵書", "Цена ", "Plain text. ");
  await fc.assert(
    fc.property(text, fc.integer({ min: 0x80, max: 0xff }), text, (head, byte, tail) => {
      const decodedText = decodeText(Buffer.concat([Buffer.from(head), Buffer.of(byte), Buffer.from(tail)]));
      expect([decodedText.slice(0, head.length), decodedText.slice(head.length + 1)]).toEqual([head, tail]);
    }),
    { seed: 17, numRuns: 500 },
  );
});

test.each([
  ["windows-1252", "The fee is £5."],
  ["windows-1252", "Le café est très cher à Genève, même en été."],
  ["windows-1251", "Библиотека открыта каждый день, кроме понедельника и праздников."],
  ["shift_jis", "青葉図書館の蔵書は八万四千冊です。毎週月曜日は休館です。"],
  ["gbk", "这个图书馆的藏书一共有八万四千册，每个星期一是不开放的。"],
])("%s is not taken for UTF-8 with stray bytes", (encoding, text) => {
  expect(decodeText(iconv.encode(text, encoding))).toBe(text);
});
