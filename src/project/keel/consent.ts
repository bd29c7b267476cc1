import { z } from "zod";
import { SignalboxError } from "../../system/errors.ts";
import { flag, type OptionsOf } from "../../system/options.ts";

export const SCOPES = ["filesystem", "git", "github", "secrets", "release", "production-adjacent"] as const;
export const CONSENT_MODES = ["explicit", "standing", "agent"] as const;

export type ConsentScope = (typeof SCOPES)[number];
export type ConsentMode = (typeof CONSENT_MODES)[number];

const NEEDED: ConsentScope[] = ["filesystem", "git", "github"];

export const consentOptions = {
  live: flag.on("--live", "file issues; this needs consent"),
  dryRun: flag.on("--dry-run", "file nothing (the default)"),
  approveScope: flag.list("--approve-scope <scopes>", "consent: filesystem,git,github"),
  operator: flag.text("--operator <name>", "who gives the consent"),
  consentMode: flag.text("--consent-mode <mode>", "explicit, standing or agent"),
};
export type ConsentFlags = OptionsOf<typeof consentOptions>;

/** What keel's project file says of consent. */
export interface StandingConsent {
  consent_mode?: ConsentMode | null;
  automation?: { approved_scopes?: string[] | null; operator?: string | null } | null;
}

/** What an agent that is handed an issue may do. */
const delegatedScopeSchema = z.object({
  approved_mutation_scopes: z.array(z.enum(SCOPES)),
  scope_expansion_policy: z.literal("block-or-escalate"),
  secret_values_permitted_in_prompt: z.literal(false),
  secret_access_requires_explicit_scope: z.literal("secrets"),
});

const approvalSource = z.enum(["none", "flag", "env", "config"]);

/** keel's `operator_consent`. */
export const consentSchema = z.object({
  schema_version: z.literal("keel.operator-consent.v1"),
  mode: z.enum(CONSENT_MODES),
  status: z.enum(["not-required-dry-run", "agent-delegated", "missing", "approved"]),
  requires_operator_consent: z.boolean().describe("True means stop."),
  would_require_operator_consent: z.boolean(),
  consent_prompt: z.string(),
  consent_scope: z.array(z.enum(SCOPES)),
  approved_scope: z.array(z.enum(SCOPES)),
  effective_approved_scope: z.array(z.enum(SCOPES)),
  missing_scope: z.array(z.enum(SCOPES)),
  approval_source: approvalSource,
  delegated_agent_scope: delegatedScopeSchema,
  consent_record: z
    .object({
      timestamp: z.string(),
      operator: z.string().nullable(),
      workflow: z.literal("regression"),
      target: z.string(),
      scopes_approved: z.array(z.enum(SCOPES)),
      dry_run: z.literal(false),
      secret_values_recorded: z.literal(false),
      source: approvalSource,
    })
    .nullable(),
});
export type Consent = z.infer<typeof consentSchema>;

interface Approval {
  source: Consent["approval_source"];
  scopes: ConsentScope[];
  operator: string | null;
}

export interface ConsentContext {
  project: StandingConsent | null;
  env: NodeJS.ProcessEnv;
  /** What the consent is for: the repository. */
  target: string;
  now: Date;
}

export function resolveConsent(flags: ConsentFlags, context: ConsentContext): Consent {
  const { live = false } = flags;
  const mode = modeOf(flags, context);
  const { source, scopes, operator } = firstApproval(flags, live && mode === "standing", context);
  const effective = NEEDED.filter((scope) => scopes.includes(scope));
  const missing = live ? NEEDED.filter((scope) => !scopes.includes(scope)) : [];
  const liveStatus = missing.length === 0 ? "approved" : mode === "agent" ? "agent-delegated" : "missing";
  const status = live ? liveStatus : "not-required-dry-run";
  const record = {
    timestamp: context.now.toISOString().replace(/\.\d+/, ""),
    operator,
    workflow: "regression",
    target: context.target,
    scopes_approved: effective,
    dry_run: false,
    secret_values_recorded: false,
    source,
  } as const;
  return {
    schema_version: "keel.operator-consent.v1",
    mode,
    status,
    requires_operator_consent: status === "missing",
    would_require_operator_consent: true,
    consent_prompt: `A live scan fetches and checks out the base branch, and creates issues and labels on GitHub. To allow that, pass --approve-scope ${NEEDED.join(",")}.`,
    consent_scope: NEEDED,
    approved_scope: scopes,
    effective_approved_scope: effective,
    missing_scope: missing,
    approval_source: source,
    delegated_agent_scope: {
      approved_mutation_scopes: status === "approved" ? effective : [],
      scope_expansion_policy: "block-or-escalate",
      secret_values_permitted_in_prompt: false,
      secret_access_requires_explicit_scope: "secrets",
    },
    consent_record: status === "approved" ? record : null,
  };
}

function modeOf(flags: ConsentFlags, { env, project }: ConsentContext): ConsentMode {
  const name = flags.consentMode ?? (env.KEEL_CONSENT_MODE?.trim() || project?.consent_mode || "explicit");
  const mode = CONSENT_MODES.find((known) => known === name);
  if (mode) return mode;
  const source = flags.consentMode === undefined ? "KEEL_CONSENT_MODE" : "--consent-mode";
  throw new SignalboxError(`${source} is "${name}". Choose one of ${CONSENT_MODES.join(", ")}.`);
}

/** Sources are never merged: the first that is present is the whole approval. */
function firstApproval(flags: ConsentFlags, standing: boolean, { env, project }: ConsentContext): Approval {
  const byFlag = parseScopes(flags.approveScope ?? [], "--approve-scope");
  if (byFlag.length > 0) return { source: "flag", scopes: byFlag, operator: flags.operator ?? null };
  if (standing) {
    const byEnv = parseScopes([env.KEEL_APPROVE_SCOPE ?? ""], "KEEL_APPROVE_SCOPE");
    if (byEnv.length > 0) return { source: "env", scopes: byEnv, operator: named(env.KEEL_OPERATOR, "KEEL_OPERATOR") };
    const { approved_scopes, operator } = project?.automation ?? {};
    const scopes = parseScopes(approved_scopes ?? [], "automation.approved_scopes");
    if (scopes.length > 0) return { source: "config", scopes, operator: named(operator, "automation.operator") };
  }
  return { source: "none", scopes: [], operator: null };
}

function parseScopes(lists: string[], source: string): ConsentScope[] {
  const names = lists.flatMap((list) => list.match(/[^,\s]+/g) ?? []);
  const unknown = names.find((name) => !SCOPES.some((scope) => scope === name));
  if (unknown) throw new SignalboxError(`${source} names no scope "${unknown}". Choose from ${SCOPES.join(", ")}.`);
  return SCOPES.filter((scope) => names.includes(scope));
}

function named(operator: string | null | undefined, source: string): string {
  if (operator?.trim()) return operator.trim();
  throw new SignalboxError(`A standing consent must say who gave it. Set ${source}.`);
}
