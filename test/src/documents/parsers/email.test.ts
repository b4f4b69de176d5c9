import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { buildSheetData, buildXlsx, extractFile, extractLines } from "../../../support/office-files.ts";

const HEADERS =
  "From: =?utf-8?Q?Zo=C3=AB?= <zoe@example.org>\r\nDate: Fri, 1 Mar 2024 23:30:00 -0800\r\nSubject: Order\r\n";
const buildPart = (type, content, headers = "") =>
  `Content-Type: ${type}\r\nContent-Transfer-Encoding: base64\r\n${headers}\r\n${Buffer.from(content).toString("base64")}\r\n`;
const buildAttachment = (name, content, type = "application/octet-stream") =>
  buildPart(type, content, `Content-Disposition: attachment; filename="${name}"\r\n`);
const buildMultipart = (subtype, parts) =>
  `${HEADERS}Content-Type: multipart/${subtype}; boundary=b\r\n\r\n${parts.map((part) => `--b\r\n${part}`).join("")}--b--\r\n`;

test("headers are decoded, and the date is the sender's", async () => {
  const { date, blocks } = await extractFile(".eml", `${HEADERS}\r\nIt ships\r\ntoday.`);
  expect([date, blocks[0].heading]).toEqual(["2024-03-01", "Order"]);
  expect(blocks[0].text).toContain("From: Zoë <zoe@example.org> | Date: Fri, 1 Mar 2024 23:30:00 -0800");
  expect(blocks.at(-1).text).toContain("It ships today.");
});

test("the body is the same in every character set and transfer encoding", async () => {
  const words = fc.array(fc.constantFrom("café", "£12", "a=b", "Größe"), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      words,
      fc.constantFrom("utf-8", "iso-8859-1", "windows-1252"),
      fc.constantFrom("base64", "quoted-printable", "8bit"),
      async (bodyWords, charset, encoding) => {
        const bytes = iconv.encode(bodyWords.join(" "), charset);
        const body = {
          base64: bytes.toString("base64"),
          "quoted-printable": bytes.toString("hex").toUpperCase().replace(/../g, "=$&=\r\n"),
          "8bit": bytes,
        }[encoding];
        const headers = `${HEADERS}Content-Type: text/plain; charset=${charset}\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n`;
        expect((await extractLines(".eml", Buffer.concat([Buffer.from(headers), Buffer.from(body)]))).at(-1)).toBe(
          bodyWords.join(" "),
        );
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test.each(["\n", "\r"])("lines may end with %j", async (newline) =>
  expect(
    (await extractFile(".eml", ["From: a@example.org", "Subject: Order", "", "Text"].join(newline))).blocks[0].heading,
  ).toBe("Order"),
);

test("only the HTML alternative is read", async () => {
  const html =
    "<html><head><style>p{}</style></head><body><table><tr><th>Item</th><th>Cost</th></tr><tr><td>Oak</td><td>4</td></tr></table></body></html>";
  const lines = await extractLines(
    ".eml",
    buildMultipart("alternative", [buildPart("text/plain", "Oak 4"), buildPart("text/html", html)]),
  );
  expect(lines).toContain("Item: Oak | Cost: 4");
  expect(lines).not.toContain("Oak 4");
});

test("each attachment is read, or named with the cause", async () => {
  const { blocks } = await extractFile(
    ".eml",
    buildMultipart("mixed", [
      buildAttachment(
        "stock.xlsx",
        buildXlsx({
          Wood: buildSheetData([
            ["Item", "Count"],
            ["Oak", 418],
          ]),
        }),
      ),
      buildAttachment("earlier", "Subject: Quote\r\n\r\nIt costs 9.", "message/rfc822"),
      buildAttachment("plan.dwg", "x"),
      buildAttachment("old.docx", Buffer.from("d0cf11e0", "hex")),
    ]),
  );
  expect(blocks).toContainEqual(
    expect.objectContaining({ heading: "Order › stock.xlsx › Wood", text: "Item: Oak | Count: 418" }),
  );
  expect(blocks).toContainEqual(
    expect.objectContaining({ heading: "Order › earlier › Quote", text: expect.stringContaining("It costs 9.") }),
  );
  const text = blocks.map((block) => block.text).join("\n");
  expect(text).toContain("Attachment plan.dwg was not read: unsupported format.");
  expect(text).toContain("Attachment old.docx was not read: encrypted");
});

test.each([
  ["no From, To, Date or Subject header", "Not a message."],
  ["limit of 100 attachments", buildMultipart("mixed", Array(101).fill(buildAttachment("a.txt", "x")))],
])("a message is refused: %s", (message, content) => expect(extractFile(".eml", content)).rejects.toThrow(message));
