import type { ClaimKind } from "../claim.ts";
import type { Reference } from "../reference.ts";
import { commandClaim } from "./command.ts";
import { dependencyClaim } from "./dependency.ts";
import { flagClaim } from "./flag.ts";
import { linkClaim } from "./link.ts";
import { messageClaim } from "./message.ts";
import { pathClaim } from "./path.ts";
import { requirementClaim } from "./requirement.ts";
import { scriptClaim } from "./script.ts";
import { symbolClaim } from "./symbol.ts";
import { valueClaim } from "./value.ts";

const CLAIMS: { [R in Reference as R["kind"]]: ClaimKind<R> } = {
  path: pathClaim,
  link: linkClaim,
  symbol: symbolClaim,
  flag: flagClaim,
  command: commandClaim,
  script: scriptClaim,
  dependency: dependencyClaim,
  requirement: requirementClaim,
  value: valueClaim,
  message: messageClaim,
};

export const CLAIM_KINDS = Object.values(CLAIMS) as ClaimKind<Reference>[];

export const kindOf = ({ kind }: Reference) => CLAIMS[kind] as ClaimKind<Reference>;
