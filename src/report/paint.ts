import { inspect } from "node:util";

export type Painter = (style: "bold" | "dim" | "red" | "yellow" | "green" | "cyan", text: string) => string;

export function createPainter(coloured: boolean): Painter {
  return (style, text) => {
    const codes = inspect.colors[style];
    return coloured && codes ? `\u001b[${codes[0]}m${text}\u001b[${codes[1]}m` : text;
  };
}
