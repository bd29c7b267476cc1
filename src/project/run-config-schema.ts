import { z } from "zod";

const name = z.string().min(1);

const choice = {
  model: name.describe("The model, as the agent names it.").nullish(),
  effort: name.describe("The reasoning effort, such as low, medium or high.").nullish(),
};

/** The keys under `agent` that a repository may set too. */
export const modelKeys = {
  ...choice,
  roles: z.record(z.string(), z.looseObject(choice)).describe("The model and effort of one role.").nullish(),
};

export const limitsSchema = z.looseObject({
  concurrency: z.int().positive().describe("Jobs that run at the same time.").nullish(),
  job_timeout: z.number().positive().describe("Seconds after which a job is ended.").nullish(),
  probe_timeout: z.number().positive().describe("Seconds after which a probe's command is ended.").nullish(),
  max_jobs: z.int().nonnegative().describe("Jobs that one run may start.").nullish(),
  max_cost: z.number().nonnegative().describe("US dollars after which a run starts no job.").nullish(),
  retry_delay: z.number().nonnegative().describe("Seconds before the first retry after a passing error.").nullish(),
});

const price = z.number().nonnegative();

const sandboxAccess = z.looseObject({
  variables: z.array(z.string().regex(/^[A-Za-z_]\w*(?:=|$)/, "expected NAME or NAME=value")).nullish(),
  readable: z
    .array(z.string().regex(/^(?:~\/|\/|[A-Za-z]:[\\/])./, "expected a folder that starts with / or ~/"))
    .nullish(),
});

/** The user's own config. Only it may say which program runs, where requests go and whether the sandbox is off. */
export const userConfigSchema = z.looseObject({
  agent: z.looseObject({ backend: name.nullish(), command: name.nullish(), ...modelKeys }).nullish(),
  api: z
    .looseObject({
      provider: z.enum(["anthropic", "openai"]).nullish(),
      base_url: z.url({ protocol: /^https?$/ }).nullish(),
      key_variable: name.nullish(),
      prices: z
        .record(
          z.string(),
          z.looseObject({ input: price, output: price, cache_read: price.nullish(), cache_write: price.nullish() }),
        )
        .nullish(),
    })
    .nullish(),
  limits: limitsSchema.nullish(),
  sandbox: z
    .union([z.boolean(), sandboxAccess], { error: "expected true, false, or lists named variables and readable" })
    .nullish(),
});

export type UserConfig = z.infer<typeof userConfigSchema>;
