import fc from "fast-check";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { RemovedLines } from "../../src/git/removed-lines.ts";
import { PhraseScanner, sketchWords } from "../../src/text/scanner.ts";
import { createRepo } from "../support/repo.ts";

test("each removed line is given with its file, whatever the file's name or the user's settings", async () => {
  const names = ["a b/é.ts", 'quo"te.ts', "left-out.md"];
  const repo = createRepo({ ...Object.fromEntries(names.map((name) => [name, "kept\nlost\n"])), "x.bin": "\0" });
  repo.commit("Trim", { ...Object.fromEntries(names.map((name) => [name, "kept\nnew\n"])), "x.bin": "\0\0" });
  repo.git("config", "diff.noprefix", "true");
  const removed = new RemovedLines(new Git(repo.root), "HEAD", [":(exclude)*.md"]);
  const seen = [];

  const isWhole = await removed.read((removal) => removal.lines !== "" && seen.push(removal));
  await removed.close();

  expect(isWhole).toBe(true);
  expect(seen.slice(0, 3)).toEqual([
    { path: "a b/é.ts", lines: "-lost" },
    { path: null, lines: "-lost" },
    { path: "x.bin", lines: null },
  ]);
});

test("a sketch never hides a phrase that its text holds", () => {
  const words = fc.array(fc.stringMatching(/^[a-c_é-]{1,4}$/), { maxLength: 30 });
  const hidesNothing = fc.property(words, words, (text, phrases) => {
    const scanner = new PhraseScanner(phrases);
    return scanner.scan(text.join(" ")).size === 0 || scanner.mayFindIn(sketchWords(text.join(" ")));
  });
  fc.assert(hidesNothing, { seed: 1 });
});
