import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { readAnswer } from "../../src/runs/answer.ts";
import { keyFor } from "../../src/runs/keys.ts";
import { defineRole } from "../../src/runs/role.ts";
import { joinWords, splitWords } from "../../src/text/words.ts";
import { scriptedAgent } from "../support/agent.ts";
import { demoRepo, inRun } from "./support.ts";

const schema = z.object({ note: z.string(), items: z.array(z.object({ note: z.string() })).default([]) });
const tricky = fc.string({ unit: fc.constantFrom(...'{}"`\\\n: aé') });
const answers = fc.record({ note: tricky, items: fc.array(fc.record({ note: tricky })) });

describe("reading an answer", () => {
  test("it is found in a fence or amid prose", () => {
    const prose = fc.constantFrom(
      "",
      "Here it is:\n",
      "Look at `if (x) {`. ",
      'It has `{"a": 1` in it. ',
      'Not {"a": 1}, but:',
      "An empty {} too.\n",
      'See `{"`. ',
      'It starts {"a and\n',
    );
    fc.assert(
      fc.property(
        answers,
        prose,
        fc.boolean(),
        fc.constantFrom("", "\nDone {really}.", "\nSee {} there.", '\nIt reads {"a" here.'),
        (answer, before, fenced, after) => {
          const json = JSON.stringify(answer, null, fenced ? 2 : 0);
          expect(readAnswer(before + (fenced ? `\n\`\`\`json\n${json}\n\`\`\`` : json) + after, schema)).toEqual({
            answer,
          });
        },
      ),
    );
  });

  test("no part of a cut-off answer passes for the whole", () => {
    fc.assert(
      fc.property(answers, fc.nat(), fc.constantFrom(0, 2), (answer, cut, indent) => {
        const json = JSON.stringify(answer, null, indent);
        expect(readAnswer(json.slice(0, cut % json.length), schema)).toHaveProperty("problem");
      }),
    );
  });

  test.each([
    [" \n", "is empty"],
    ["All good.", "holds no JSON object"],
    ['Draft: {"note": ""} Final: {"note": "real', "is cut off"],
    ['{"note": "x",}', "not valid JSON"],
    ['{"note": "a\nb", "items": [{"note": "inner"}]}', "not valid JSON"],
    ['[{"note": "one"}, {"note": "two"}]', "is a list"],
    ['{"items": [{"note": "inner"}]}', "note: expected string"],
  ])("%j %s", (text, problem) => expect(readAnswer(text, schema).problem).toContain(problem));

  test("of two answers, the last counts", () => {
    expect(readAnswer('{"note": "draft"} Rather: {"note": "final"}', schema).answer.note).toBe("final");
  });

  test("one that fails the job's own check is asked for again, with the fault", async () => {
    const agent = await scriptedAgent(({ prompt }) => ({ note: prompt.includes("it names no file") ? "a.txt" : "" }));
    const job = {
      id: "x",
      role: defineRole("r", schema),
      prompt: "P",
      input: {},
      check: ({ note }) => (note ? null : "it names no file"),
    };
    const results = await inRun(demoRepo(), (run) => run.all([run.ask(job), run.ask(job)]), { options: agent.options });
    expect(results).toEqual(Array(2).fill({ status: "done", answer: { note: "a.txt", items: [] }, changes: null }));
    expect(agent.jobs).toHaveLength(2);
  });
});

describe("answer schemas", () => {
  test("every role of the product is strict", async () => {
    const source = join(import.meta.dirname, "../../src");
    const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"));
    const modules = files
      .map((name) => join(source, name))
      .filter((path) => /\bdefineRole\b/.test(readFileSync(path, "utf8")));
    expect(modules).not.toEqual([]);
    for (const path of modules) {
      // A role throws where it is defined, so loading its module checks it, unless the call hides in a function.
      expect(readFileSync(path, "utf8"), path).not.toMatch(/^ {3,}.*\bdefineRole\(|return defineRole\(/m);
      await import(path);
    }
  });

  test.each([
    [z.object({ a: z.array(z.object({ b: z.string().optional() })) }), "answer.a[].b is optional"],
    [z.object({ a: z.record(z.string(), z.string()) }), "answer.a allows other keys"],
    [
      z.object({ a: z.discriminatedUnion("k", [z.object({ k: z.literal(1) }), z.object({ k: z.literal(2) })]) }),
      "answer.a uses oneOf",
    ],
    [z.object({ a: z.unknown() }), "answer.a has no type"],
    [z.array(z.string()), "not an object"],
  ])("one that is not is refused: %#", (answer, problem) => expect(() => defineRole("r", answer)).toThrow(problem));

  test("the agent's schema leaves out what some backend refuses", () => {
    expect(defineRole("r", z.object({ default: z.int().min(1).nullable().default(null) })).schema).toEqual({
      type: "object",
      properties: { default: { anyOf: [{ type: "integer" }, { type: "null" }] } },
      required: ["default"],
      additionalProperties: false,
    });
  });
});

test("a key depends on the place and the facts, not on the order of their fields", () => {
  expect(keyFor("lane/1", { a: 1, b: 2 })).toBe(keyFor("lane/1", { b: 2, a: 1 }));
  expect(new Set([keyFor("lane/1", 1), keyFor("lane/1", 2), keyFor("lane-1", 1)]).size).toBe(3);
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (place) => /^[a-z0-9][a-z0-9-]{1,71}$/.test(keyFor(place, null))),
  );
});

test("a command line splits at spaces, with quotes and nothing else", () => {
  expect(splitWords(`a "b \\"c" 'd $e' f\\ g C:\\x *;| ''`)).toEqual(["a", 'b "c', "d $e", "f g", "C:\\x", "*;|", ""]);
  expect(splitWords("a 'b")).toBeNull();
  const words = fc.array(fc.string({ unit: fc.constantFrom(..."a '\"\\$\n") }));
  fc.assert(fc.property(words, (given) => void expect(splitWords(joinWords(given))).toEqual(given)));
});
