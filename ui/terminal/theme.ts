import { styleText } from "node:util";

type StyleFormat = Parameters<typeof styleText>[0];

const createStyle =
  (format: StyleFormat) =>
  (text: string): string =>
    process.env.NO_COLOR ? text : styleText(format, text, { validateStream: false });

export const theme = {
  bold: createStyle("bold"),
  dim: createStyle("dim"),
  accent: createStyle("cyan"),
  success: createStyle("green"),
  warning: createStyle("yellow"),
  error: createStyle("red"),
  heading: createStyle(["bold", "cyan"]),
  link: (label: string, url: string): string =>
    `\u001b]8;;${url.replace(/[^\x21-\x7e]/g, "")}\u0007${createStyle("underline")(label)}\u001b]8;;\u0007`,
  cursor: (character: string): string => (process.env.NO_COLOR ? `▏${character}` : createStyle("inverse")(character)),
};
