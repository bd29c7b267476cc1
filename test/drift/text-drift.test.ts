import { expect, test } from "vitest";
import { findTextDrift } from "../../src/drift/text-drift.ts";
import { openRepository } from "../../src/git/repository.ts";
import { withView } from "../../src/git/view.ts";
import { OutcomeNotes } from "../../src/system/outcome.ts";
import { createRepo } from "../support/repo.ts";

test("a text is checked against the commit at which it was written", async () => {
  const repo = createRepo({ "src/config.ts": "export const parseConfig = (text) => JSON.parse(text);\n" });
  const origin = { commit: repo.git("rev-parse", "HEAD"), home: null };
  const commit = repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Rename");
  const notes = new OutcomeNotes();

  const drifts = await withView(await openRepository(repo.root), { notes }, ({ history }) =>
    findTextDrift(history, "Call `parseConfig` from `useState`.", origin, notes),
  );

  expect(drifts).toMatchObject([{ reference: "parseConfig", line: 1, commit, successor: { text: "loadConfig" } }]);
});
