import { devNull } from "node:os";
import fc from "fast-check";
import { afterAll, beforeEach } from "vitest";
import { tempFolder } from "./repo.ts";

fc.configureGlobal({ seed: 20261225 });

// Test files share their process, so that the source is loaded once. Each starts from the same environment.
const original = { ...process.env };
afterAll(() => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, original);
});

// Node parses these certificates as it starts, which takes longer than the rest of starting. Only an install needs them.
process.env.REGISTRY_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS ?? "";
delete process.env.NODE_EXTRA_CA_CERTS;

// The developer's own git settings and credentials must not reach a test.
process.env.GIT_CONFIG_GLOBAL = "/dev/null";
process.env.GIT_CONFIG_NOSYSTEM = "1";
for (const name of Object.keys(process.env)) {
  if (/^(GH_|GITHUB_|ANTHROPIC_|OPENAI_|CLAUDE|CODEX_|SIGNALBOX_|GIT_(DIR|INDEX_FILE|WORK_TREE)$)/.test(name)) {
    delete process.env[name];
  }
}

// Nor may their runs or their own config. Each test has a state folder of its own.
beforeEach(() => {
  process.env.SIGNALBOX_HOME = tempFolder();
  process.env.XDG_CONFIG_HOME = devNull;
});
// A test that forgets its own server gets a closed port on loopback, never the real GitHub.
process.env.GITHUB_API_URL = "http://127.0.0.1:9";
