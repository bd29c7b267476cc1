const MARK = "[redacted]";

const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\bgh[pousr]_[A-Za-z0-9]{20,}/g,
  /\bgithub_pat_\w{20,}/g,
  /\bglpat-[\w-]{20,}/g,
  /\bsk-(?:ant-|proj-)[\w-]{16,}/g,
  /\bsk-[A-Za-z0-9]{32,}/g,
  /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /\bxox[abprs]-[\w-]{10,}/g,
  /\bnpm_[A-Za-z0-9]{36}\b/g,
  /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
  /(?<=\bBearer )[\w.~+/-]{20,}=*/g,
];

/** Replaces credentials of well-known shapes. */
export function redact(text: string): string {
  return SECRETS.reduce((result, secret) => result.replace(secret, MARK), text);
}

/** JSON in which every string is redacted. Redacting the finished JSON could cut through its quotes. */
export function redactedJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, (_key, item) => (typeof item === "string" ? redact(item) : item), indent);
}
