import type { RunOptions } from "../runs/start.ts";

export const DEFAULT_TEST_TIMEOUT = 300;
export const DEFAULT_MAX_ROUNDS = 5;

/** Which stored rounds are meant. By default, those of the current branch. */
export interface RoundsOptions {
  /** Any folder of the repository. The current one by default. */
  cwd?: string | undefined;
  /** Keeps the rounds here, in place of `plans/<slug>/reviews/`. Relative to `cwd`. */
  out?: string | undefined;
  /** By default the plan that `spec` lies in, `pr-N`, or the branch's name. */
  slug?: string | undefined;
  /** A pull request to review in place of the working tree. */
  pr?: number | undefined;
  /** What the change is meant to do: a file, an issue's number or plain text. */
  spec?: string | undefined;
}

/** What is reviewed, and how. Each is written as its flag takes it. It is JSON data. */
export interface ReviewChoices extends RoundsOptions {
  /** `branch`, `wip` or `all`, the first and last with a base in brackets: `branch[develop]`. */
  scope?: string | undefined;
  /** Pathspecs that narrow the scope. Relative to `cwd`. */
  paths?: string[] | undefined;
  /** `standard` or `full`. By default the config's, else `standard`; with `directions` or `lanes`, `full`. */
  depth?: string | undefined;
  /** Exactly these directions, in place of those that the change calls for. */
  directions?: string[] | undefined;
  /** Lanes for each direction, with a model or an effort in brackets: `2[opus-medium]`. */
  lanes?: string | number | undefined;
  /** `layers`, `languages` or `NAME=GLOB; NAME=GLOB`, with bounds in brackets: `layers[30:200]`. */
  chunks?: string | undefined;
  /** The subject of the `special-focus` direction. */
  focus?: string | undefined;
  /** The least severity that gets a refuter, or `none`. By default, `major`. */
  refuteLevel?: string | undefined;
  /** The least severity that keeps a round from being clean, or `never`. By default, `major`. */
  failOn?: string | undefined;
  /** Go on although the base does not build, or fails its tests. */
  expectBaseRed?: boolean | undefined;
  /** `owner/name` on GitHub, for `pr` and for an issue as `spec`. */
  repo?: string | undefined;
  /** Publishes the round as a review of `pr`. */
  post?: boolean | undefined;
  /** Shell lines that outrank `commands` in the config. */
  setupCommand?: string | undefined;
  buildCommand?: string | undefined;
  testCommand?: string | undefined;
  /** Lets the set-up download. */
  setupNetwork?: boolean | undefined;
  /** The seconds after which a build or the tests are skipped as too slow. With 0, neither is run. */
  testTimeout?: number | undefined;
}

export interface ReviewOptions extends ReviewChoices, RunOptions {}
