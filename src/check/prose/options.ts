import { flag, type OptionsOf } from "../../system/options.ts";
import { checkOptions } from "../options.ts";

const { paths, since, staged, at, cache, ignore, all } = checkOptions;

export const affectedOptions = {
  paths,
  since,
  staged,
  at,
  cache,
  ignore,
  all,
  affected: flag.on("--affected", "list the sections of docs whose code has changed, the likeliest to be wrong first"),
};
export type AffectedOptions = OptionsOf<typeof affectedOptions>;

export const aboutOptions = {
  paths,
  at,
  cache,
  ignore,
  all,
  about: flag.text("--about <file>", "list the sections of docs that describe this source file or folder"),
};
export type AboutOptions = OptionsOf<typeof aboutOptions>;
