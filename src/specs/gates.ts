import { z } from "zod";
import { type Feature, withDescendants } from "../project/shadowrepo/features.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { count } from "../text/terminal.ts";

export const ENOUGH_COVERAGE = 80;

export const coverageSchema = z.object({
  covered_files: z.array(z.string()),
  uncovered_files: z.array(z.string()),
  coverage_percent: z.number(),
});
export type Coverage = z.infer<typeof coverageSchema>;

/** One of ShadowRepo's measures of a set of specs. Only an enforced one leads to more work. */
export const gateSchema = z.object({
  gate: z.enum(["coverage", "feature_tree", "density", "relations", "confidence"]),
  level: z.enum(["enforced", "soft", "advisory"]),
  passed: z.boolean(),
  detail: z.string(),
});
export type Gate = z.infer<typeof gateSchema>;

/** Stale specs cover nothing. The share is rounded down, so that it never reads as more than it is. */
export function measureCoverage(specs: Spec[], files: string[]): Coverage {
  const anchored = new Set(specs.flatMap(({ isStale, anchors }) => (isStale ? [] : anchors.map(({ file }) => file))));
  const covered = files.filter((file) => anchored.has(file));
  return {
    covered_files: covered,
    uncovered_files: files.filter((file) => !anchored.has(file)),
    coverage_percent: files.length === 0 ? 100 : Math.floor((covered.length * 1000) / files.length) / 10,
  };
}

/** The features with no spec filed under them or anchored in their files, nor in those of any below them. */
export function bareFeatures(features: Feature[], specs: Spec[]): Feature[] {
  const filed = new Set(specs.map(({ feature }) => feature));
  const anchored = new Set(specs.flatMap(({ anchors }) => anchors.map(({ file }) => file)));
  const hasSpec = ({ feature_id, key_files }: Feature) =>
    filed.has(feature_id) || key_files.some((file) => anchored.has(file));
  return features.filter((feature) => !withDescendants(features, feature).some(hasSpec));
}

const within = (value: number, least: number, most: number) => value >= least && value <= most;

function share<T>(items: T[], test: (item: T) => boolean): number {
  return Math.round((100 * items.filter(test).length) / Math.max(1, items.length));
}

function usualSpecCount(files: number): [number, number] {
  if (files < 100) return [35, 130];
  return files <= 500 ? [113, 250] : [150, 500];
}

export function applyGates(features: Feature[], specs: Spec[], files: string[]): Gate[] {
  const { coverage_percent: covered } = measureCoverage(specs, files);
  const bare = bareFeatures(features, specs).map(({ feature_id }) => feature_id);
  const levels = Math.max(0, ...features.map(({ feature_id }) => feature_id.split("/").length));
  const nested = share(features, ({ parent }) => parent !== null);
  const odd = features.filter(({ key_files }) => key_files.length > 0 && !within(key_files.length, 3, 15)).length;
  const [fewest, most] = usualSpecCount(files.length);
  const related = share(specs, ({ relations }) => relations.length > 0);
  const rated = (least: number, below: number) =>
    share(specs, ({ confidence }) => confidence !== null && confidence >= least && confidence < below);
  const [weak, implied, stated] = [rated(0, 0.6), rated(0.7, 0.9), rated(0.9, 2)];
  return [
    {
      gate: "coverage",
      level: "enforced",
      passed: covered >= ENOUGH_COVERAGE && bare.length === 0,
      detail: `${covered}% of source files have a spec (${ENOUGH_COVERAGE}% wanted)${bare.length > 0 ? `; none covers ${bare.join(", ")}` : ""}`,
    },
    {
      gate: "feature_tree",
      level: "soft",
      passed: within(features.length, 10, 25) && within(levels, 2, 3) && nested >= 60 && odd === 0,
      detail: `${count(features.length, "feature")} (usually 10-25) on ${count(levels, "level")} (2-3), ${nested}% with a parent (60% or more), ${odd} outside 3-15 files`,
    },
    {
      gate: "density",
      level: "advisory",
      passed: within(specs.length, fewest, most),
      detail: `${count(specs.length, "spec")} for ${count(files.length, "file")} (usually ${fewest}-${most})`,
    },
    {
      gate: "relations",
      level: "advisory",
      passed: within(related, 20, 30),
      detail: `${related}% of specs have a relation (usually 20-30%)`,
    },
    {
      gate: "confidence",
      level: "advisory",
      passed: weak < 10 && within(implied, 40, 60) && within(stated, 20, 30),
      detail: `${weak}% at 0.5 (usually under 10%), ${implied}% at 0.7-0.8 (40-60%), ${stated}% at 0.9 (20-30%)`,
    },
  ];
}
