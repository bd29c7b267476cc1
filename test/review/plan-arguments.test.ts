import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { reviewCommand } from "../../src/commands/review.ts";
import { parseArguments, parseChunks, parseLanes, parseScope } from "../../src/review/plan/arguments.ts";
import { partition } from "../../src/review/plan/chunks.ts";
import { layOutLanes } from "../../src/review/plan/lanes.ts";
import { layersOf } from "../../src/review/plan/layers.ts";
import { DIRECTIONS } from "../../src/review/plan/prepared.ts";
import { SignalboxError } from "../../src/system/errors.ts";
import { checkOptions } from "../../src/system/options.ts";
import { featureRepo, runPlan } from "./plan-support.ts";

describe("brackets", () => {
  test.each([
    ["2", 2, null, null],
    ["2[opus]", 2, "opus", null],
    ["2[medium]", 2, null, "medium"],
    [" 3 [ High-opus ] ", 3, "opus", "high"],
    ["[claude-opus-4-1-xhigh]", null, "claude-opus-4-1", "xhigh"],
    ["1[mistral-medium-latest]", 1, "mistral-medium-latest", null],
    ["1[opus[1m]-max]", 1, "opus[1m]", "max"],
  ])("--lanes %s", (text, count, model, effort) => {
    expect(parseLanes(text)).toEqual({ count, model, effort });
  });

  test("a group's globs keep their own brackets and braces", () => {
    expect(parseChunks("a=src/[ab]/**, *.{js,ts}; b=app/[id] [5:]")).toEqual({
      mode: [
        { name: "a", globs: ["src/[ab]/**", "*.{js,ts}"] },
        { name: "b", globs: ["app/[id]"] },
      ],
      bounds: { files: 5, lines: 2000 },
    });
  });

  test("what is written is read back", () => {
    const model = fc.option(fc.stringMatching(/^m[0-9][a-z0-9.]{0,4}[0-9](?:-[0-9]{1,3}){0,2}$/));
    const effort = fc.option(fc.constantFrom("low", "medium", "high", "xhigh", "max"));
    const bound = fc.integer({ min: 1, max: 99_999 });
    const revision = fc.stringMatching(/^[\w./@{}~^é[\]-]{1,12}$/);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 20 }), model, effort, (count, model, effort) => {
        const inner = [model, effort].filter(Boolean).join("-");
        expect(parseLanes(`${count}${inner && `[${inner}]`}`)).toEqual({ count, model, effort });
      }),
    );
    fc.assert(
      fc.property(fc.constantFrom("layers", "languages"), bound, bound, revision, (mode, files, lines, base) => {
        expect(parseChunks(`${mode}[${files}:${lines}]`)).toEqual({ mode, bounds: { files, lines } });
        expect(parseScope(`all[${base}]`)).toEqual({ name: "all", base });
      }),
    );
  });

  test("any text gives a usable value, or an error that names its flag", () => {
    const piece = fc.constantFrom(..."[]:;=-, \n0", "2", "layers", "branch", "wip", "opus", "high", "a", "*", "é");
    const isUsable = {
      lanes: ({ count, model }) => (count ?? 1) >= 1 && !/^-|\s|^$/.test(model ?? "x"),
      scope: ({ name, base }) => base !== "" && (name !== "wip" || base === null),
      chunks: ({ mode, bounds }) => mode.length > 0 && bounds.files >= 1 && bounds.lines >= 1,
    };
    const holds = fc.property(
      fc.constantFrom("lanes", "scope", "chunks"),
      fc.string({ unit: piece, maxLength: 7 }),
      (flag, text) => {
        try {
          return isUsable[flag](parseArguments({ [flag]: text })[flag]);
        } catch (error) {
          return error instanceof SignalboxError && error.message.startsWith(`--${flag} `);
        }
      },
    );
    fc.assert(holds, { numRuns: 3000 });
  });

  test.each([
    [{ lanes: { count: 21 } }, "Give 1 to 20"],
    [{ lanes: { cuont: 2 } }, "Give 1 to 20"],
    [{ lanes: "0" }, "Give 1 to 20"],
    [{ lanes: "2[opus" }, "Give 1 to 20"],
    [{ lanes: "2[high-low]" }, "Give 1 to 20"],
    [{ lanes: "2[--help]" }, "Give 1 to 20"],
    [{ scope: "branch[]" }, "Name a base in the brackets"],
    [{ scope: "wip[main]" }, "The base of wip is HEAD"],
    [{ scope: "all", pr: 7 }, "which --pr does not read"],
    [{ chunks: "layers[30]" }, "'layers[30:200]'"],
    [{ chunks: "layers[0:5]" }, "1 or more"],
    [{ chunks: "a=x; a=y" }, "the group a twice"],
    [{ directions: ["tests", "speed"] }, '"speed" is not understood. Choose from code-style'],
    [{ directions: ["special-focus"] }, "Name one with --focus"],
    [{ refuteLevel: "never" }, "info or none"],
    [{ failOn: "none" }, "info or never"],
    [{ spec: " " }, "--spec is empty"],
  ])("%j is refused", (choices, remedy) => {
    expect(() => parseArguments(checkOptions(reviewCommand, choices))).toThrow(remedy);
  });

  test.each([
    [{ lanes: { count: 2, model: "opus", effort: "high" } }, { lanes: "2[opus-high]" }],
    [{ lanes: { model: "opus" } }, { lanes: "[opus]" }],
    [{ scope: { name: "branch", base: "develop" } }, { scope: "branch[develop]" }],
    [{ chunks: { mode: "languages", lines: 200 } }, { chunks: "languages[:200]" }],
    [{ chunks: { mode: { api: ["a/**", "b/**"] } } }, { chunks: "api=a/**,b/**" }],
    [{ directions: "tests", focus: null }, { directions: ["tests"] }],
    [{ failOn: "any" }, { failOn: "INFO" }],
  ])("%j means the same as %j", (plain, written) => {
    expect(parseArguments(checkOptions(reviewCommand, plain))).toEqual(parseArguments(written));
  });

  test("a bad argument is one line, and exit 1", async () => {
    expect(await runPlan(featureRepo(), "--scope", "everything")).toMatchObject({
      code: 1,
      stdout: "",
      stderr: `Error: --scope "everything" is not understood. Give branch, wip or all, with a base as in 'branch[develop]'.\n`,
    });
  });
});

describe("chunks and lanes", () => {
  const shape = fc.record({
    folder: fc.nat(5),
    ending: fc.constantFrom("js", "ts"),
    role: fc.constantFrom("source", "source", "test", "config"),
    added: fc.oneof(fc.nat(5), fc.nat(3000)),
    imports: fc.array(fc.nat(), { maxLength: 3 }),
  });
  const changes = fc.array(shape, { minLength: 1, maxLength: 70, size: "max" }).map((shapes) => {
    const paths = shapes.map(({ folder, ending }, index) => `p${folder}/f${index}.${ending}`);
    return shapes.map(({ role, added, imports }, index) => {
      const imported = imports.map((other) => paths[other % paths.length]);
      const after = imported.map((path) => `import "../${path}";\n`).join("");
      return { path: paths[index], role, added, removed: 0, before: "", after, imported };
    });
  });
  const chunking = fc.option(
    fc
      .tuple(
        fc.constantFrom("layers", "languages", "a=p1; other=p2; b=*.js"),
        fc.integer({ min: 1, max: 40 }),
        fc.integer({ min: 1, max: 3000 }),
      )
      .map(([mode, files, lines]) => parseChunks(`${mode}[${files}:${lines}]`)),
  );

  test("every file is in one chunk that keeps the bounds, and each direction reads it once a lane", async () => {
    const holds = fc.asyncProperty(changes, chunking, async (files, given) => {
      const paths = files.map(({ path }) => path).sort();
      const chunks = await partition(files, given, { sources: paths, warn() {} });
      const bounds = given?.bounds ?? { files: 30, lines: 2000 };
      const parts =
        chunks.length > 0 ? chunks : [{ files: paths, lines: files.reduce((sum, { added }) => sum + added, 0) }];
      expect(parts.flatMap((chunk) => chunk.files).sort()).toEqual(paths);
      for (const { files, lines } of parts) {
        expect(files.length === 1 || (files.length > 0 && files.length <= bounds.files && lines <= bounds.lines)).toBe(
          true,
        );
      }

      const selected = DIRECTIONS.map((name) => ({ name, why: "", causes: null }));
      const choices = { lanes: parseLanes("2"), directions: null, chunks: given };
      const { lanes } = layOutLanes({ selected, dropped: [] }, { files, chunks }, choices);
      expect(new Set(lanes.map(({ id }) => id)).size).toBe(lanes.length);
      for (const name of DIRECTIONS) {
        const read = lanes
          .filter(({ direction, lane }) => direction === name && lane === 2)
          .flatMap((lane) => lane.files);
        expect(read.sort()).toEqual(paths);
      }
    });
    await fc.assert(holds);
  });

  test("no folder imports from a later layer, and two share a layer that they import within only in a cycle", async () => {
    const holds = fc.asyncProperty(changes, async (all) => {
      const files = all.map((file) => ({ ...file, role: "source" }));
      const layers = await layersOf(
        files,
        files.map(({ path }) => path),
      );
      const folderOf = (path) => path.split("/")[0];
      const layerOf = (path) => layers.findIndex((layer) => layer.files.some((file) => file.path === path));
      const reachedFrom = (folder) => {
        const reached = new Set([folder]);
        for (const one of reached) {
          for (const file of files)
            if (folderOf(file.path) === one) for (const other of file.imported) reached.add(folderOf(other));
        }
        return reached;
      };
      for (const { path, imported } of files) {
        for (const other of imported) {
          const isCycle = reachedFrom(folderOf(other)).has(folderOf(path));
          expect(Math.sign(layerOf(path) - layerOf(other))).toBe(isCycle ? 0 : 1);
        }
      }
    });
    await fc.assert(holds);
  });
});
