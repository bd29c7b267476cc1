import { z } from "zod";
import { runUsageSchema } from "./progress.ts";

/** What a run adds to its workflow's result. */
export const runFieldsSchema = z.object({ run_id: z.string(), usage: runUsageSchema });

export const ofRun = (result: z.ZodObject) => result.extend(runFieldsSchema.shape);

/** For a command that starts a run only with some flags. */
export const maybeOfRun = (result: z.ZodObject) => result.extend(runFieldsSchema.partial().shape);
