import { createRepo } from "../support/repo.ts";

export const RETRY = `const MAX_ATTEMPTS = 3;

export async function withRetry(work) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
`;

export const README = `# Courier

## Retries

\`withRetry()\` calls your function again when it throws. It gives up
after three attempts. Nothing waits in between.

## Colours

\`paint()\` always makes a label red.
`;

export const retryRepo = (files = {}) =>
  createRepo({
    "src/retry.js": RETRY,
    "src/paint.js": 'export function paint(label) {\n  return "red:" + label;\n}\n',
    "README.md": README,
    ...files,
  });
