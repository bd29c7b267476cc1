import { CONFIDENCES } from "../project/context-index/heuristic-file.ts";
import { loadSkillExtensions } from "../project/context-index/skill-extensions.ts";
import { heuristicsResultSchema, listHeuristics, writeHeuristic } from "../recover/heuristics.ts";
import { lessonReport, lessonsReport } from "../recover/lessons-report.ts";
import { preflightRunOptions, runPreflight } from "../recover/preflight/preflight.ts";
import { formatPreflight, preflightReportSchema } from "../recover/preflight/report.ts";
import { messageOf } from "../system/errors.ts";
import { flag, required } from "../system/options.ts";
import { EXIT } from "../terminal/print.ts";
import { redact, redactedJson } from "../text/redact.ts";
import { oneLine, printable } from "../text/terminal.ts";
import { defineCommand } from "./command.ts";

// Skills call these, and read their output by its exact words.

export const preflightCommand = defineCommand({
  name: "preflight run",
  summary: "check the declared variables and tools, and run the probes",
  examples: ["preflight run --spec .context-index/specs/features/cart/totals.spec.md"],
  options: {
    ...preflightRunOptions,
    format: flag.choice("--format <format>", "how to print, by default as JSON", ["json", "text", "markdown"]),
    json: flag.on("--json", "short for --format json"),
  },
  results: { preflight: preflightReportSchema },
  async attend(options) {
    const report = await runPreflight(options);
    const { format = "json" } = options.presentation;
    process.stdout.write(`${format === "json" ? redactedJson(report) : redact(formatPreflight(report))}\n`);
    return report.passed ? EXIT.clean : EXIT.needsAttention;
  },
});

export const lessonsCommand = defineCommand({
  name: "heuristics list",
  summary: "list the lessons",
  examples: ["heuristics list --for src/cart/totals.ts"],
  options: {
    paths: flag.list("--for <paths...>", "only those that a prompt about these paths would get"),
    scope: flag.text("--scope <scope>", "only those of this module, or _global"),
  },
  results: { heuristics: heuristicsResultSchema },
  report: lessonsReport,
  run: listHeuristics,
});

const showCommand = defineCommand({
  name: "heuristics show",
  summary: "show one lesson with its evidence",
  examples: ["heuristics show tool-failure-55c2a961"],
  options: {
    id: required(flag.text("<id>", "the lesson")),
    scope: flag.text("--scope <scope>", "where the id is in several scopes"),
  },
  results: { heuristics: heuristicsResultSchema },
  report: lessonReport,
  run: listHeuristics,
});

const writeCommand = defineCommand({
  name: "heuristics write",
  summary: "add a lesson, or add evidence to the one with this id",
  examples: ['heuristics write --id cents --scope cart --title "Money" --pattern "Sum in cents"'],
  options: {
    id: required(flag.text("--id <id>", "lower-case letters, digits, _ and -")),
    scope: required(flag.text("--scope <scope>", "a module's slug, or _global")),
    title: required(flag.text("--title <text>", "at most 120 characters")),
    pattern: required(flag.text("--pattern <text>", "what to do, in at most 500 characters")),
    antiPattern: flag.text("--anti-pattern <text>", "what to avoid; leaving it out erases a stored one"),
    confidence: flag.choice("--confidence <level>", "of a new lesson, by default low", CONFIDENCES),
    tags: flag.text("--tags <tags>", "separated by commas"),
    signature: flag.text("--signature <signature>", "names the cause across scopes"),
    source: flag.text("--evidence-source <source>", "such as recovery; the three evidence flags go together"),
    path: flag.text("--evidence-path <path>", "the file that shows it"),
    date: flag.text("--evidence-date <date>", "YYYY-MM-DD"),
  },
  conflicts: ({ source, path, date, ...given }) => [
    ...(["id", "scope", "title", "pattern"] as const).map(
      (name) => !given[name] && `--${name} is empty. Give it a value.`,
    ),
    (source || path || date) &&
      !(source && path && date) &&
      "--evidence-source, --evidence-path and --evidence-date go together. Give all three.",
  ],
  async attend({ source, path, date, tags, confidence = "low", cwd, ...entry }) {
    const evidence = source && path && date ? [{ source, path, date }] : [];
    try {
      const stored = await writeHeuristic({ ...entry, confidence, evidence, tags: tags?.match(/[^\s,]+/g) ?? [] }, cwd);
      process.stdout.write(
        `Heuristic written: ${stored.id} (scope: ${stored.scope}, confidence: ${stored.confidence})\n`,
      );
    } catch (error) {
      // Skills call this as their last step, and a lesson that cannot be kept must not fail their work.
      process.stderr.write(`heuristics: extraction skipped — ${oneLine(redact(messageOf(error)))}\n`);
    }
    return EXIT.clean;
  },
});

const extensionsCommand = defineCommand({
  name: "skill-ext load",
  summary: "print a skill's extensions, or __NONE__",
  examples: ["skill-ext load --skill recover"],
  options: { skill: flag.text("--skill <name>", "the skill (required)") },
  async attend({ cwd, skill = "" }) {
    const text = await loadSkillExtensions(cwd, skill);
    process.stdout.write(text === null ? "__NONE__" : printable(redact(text)));
    return EXIT.clean;
  },
});

export const commands = [preflightCommand, lessonsCommand, showCommand, writeCommand, extensionsCommand];
