import { resolve } from "node:path";
import { PAGE_MARK } from "../project/file-roles.ts";
import { agentOptions } from "../runs/options.ts";
import { ofRun } from "../runs/result.ts";
import { acceptOptions, acceptResultSchema, acceptSpecs } from "../specs/accept.ts";
import { buildOptions, buildSpecs, buildSpecsResultSchema, buildWorkflow } from "../specs/build.ts";
import { guideReport } from "../specs/page.ts";
import { renderOptions, renderSpecs, renderSpecsResultSchema, saveGuide } from "../specs/render.ts";
import { acceptReport, buildReport, showReport, updateReport } from "../specs/report.ts";
import { showOptions, showSpecs, showSpecsResultSchema } from "../specs/show.ts";
import { updateSpecs, updateSpecsResultSchema, updateWorkflow } from "../specs/update.ts";
import { print, rendered } from "../terminal/print.ts";
import { defineCommand } from "./command.ts";

export const buildCommand = defineCommand({
  name: "specs build",
  summary: "have an agent write this repository's specs",
  examples: ["specs build --max-cost 5"],
  options: { ...buildOptions, ...agentOptions },
  results: { "specs-build": ofRun(buildSpecsResultSchema) },
  report: buildReport,
  needsAttention: ({ gates }) => gates.some(({ level, passed }) => level === "enforced" && !passed),
  workflow: async () => buildWorkflow,
  run: buildSpecs,
});

export const updateCommand = defineCommand({
  name: "specs update",
  summary: "mend moved anchors, and have an agent revise changed specs and cover new files",
  examples: ["specs update", "specs update --max-jobs 0   only what needs no model"],
  options: agentOptions,
  results: { "specs-update": ofRun(updateSpecsResultSchema) },
  report: updateReport,
  needsAttention: ({ unresolved }) => unresolved.length > 0,
  workflow: async () => updateWorkflow,
  run: updateSpecs,
});

export const acceptCommand = defineCommand({
  name: "specs accept",
  summary: "record that you read these specs and they still hold",
  examples: ["specs accept billing/constraint/whole-cents"],
  options: acceptOptions,
  results: { "specs-accept": acceptResultSchema },
  report: acceptReport,
  run: acceptSpecs,
});

export const showCommand = defineCommand({
  name: "specs show",
  summary: "print the specs that govern a file",
  examples: ["specs show src/money.ts"],
  options: showOptions,
  results: { "specs-show": showSpecsResultSchema },
  report: showReport,
  run: showSpecs,
});

const guideView = { report: guideReport, formats: ["html"] as const };

export const renderCommand = defineCommand({
  name: "specs render",
  summary: "write a guide from the specs, with no model: Markdown, or a page with coverage and drift",
  examples: ["specs render billing -o docs/billing.md", "specs render -o specs.html"],
  options: renderOptions,
  results: { "specs-render": renderSpecsResultSchema },
  ...guideView,
  run: renderSpecs,
  async attend({ cwd, feature, output, ...flags }) {
    const savesPage = output !== undefined && (flags.format === "html" || /\.html$/i.test(output));
    const result = await renderSpecs({ cwd, feature, output: savesPage ? undefined : output });
    if (savesPage)
      await saveGuide(resolve(cwd, output), await rendered(guideView, result, { format: "html" }), PAGE_MARK);
    const format = savesPage && flags.format === "html" ? "text" : flags.format;
    return print(guideView, { ...result, target_path: output ?? null }, { ...flags, format });
  },
});

export const commands = [buildCommand, updateCommand, acceptCommand, showCommand, renderCommand];
