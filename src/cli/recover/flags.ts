import type { RecoverOptions } from "../../recover/options.ts";
import type { RunFlags } from "../run-flags.ts";

export interface RecoverFlags extends RecoverOptions, RunFlags {
  list?: boolean;
  days?: number;
  dispatch?: string;
}
