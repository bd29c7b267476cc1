import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { review as reviewInLibrary } from "../../../src/index.ts";
import { scriptedAgent } from "../../support/agent.ts";
import { createRepo, tempFolder } from "../../support/repo.ts";
import { openPullRequest } from "../pull-request/support.ts";
import { AGREEABLE, claim, lanes, MEAN, ONE_LANE, regression, review } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

describe("a round's inputs", () => {
  it("may be deleted, renamed, binary, UTF-16 and CRLF files, on a detached HEAD", async () => {
    const wide = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
    const repo = createRepo({
      "gone.js": "exports.check = (user) => user.admin;\n",
      "alt.js": MEAN,
      "wide.js": wide("a();\nb();\n"),
      "dos.js": "c();\r\nd();\r\n",
    });
    repo.git("checkout", "--quiet", "--detach");
    repo.move("alt.js", "größe €.js").edit("größe €.js", "n / 3", "n / 4");
    repo.commit("Stir", {
      "gone.js": null,
      "logo.png": Buffer.from([0, 1, 2]),
      "wide.js": wide("a();\nbb();\n"),
      "dos.js": "c();\r\ndd();\r\n",
    });
    const findings = [
      claim({ file: "gone.js", quote: "user.admin", claim: "The check is gone." }),
      claim({ file: "alt.js", quote: "n / 4", claim: "It is a quarter." }),
    ];
    const { result, agent, said } = await review(repo, { lane: lanes({ critical: findings }) });
    expect(result.complete).toBe(true);
    expect(said("gone")).toMatchObject({ side: "base", line: 1, disposition: "confirmed" });
    expect(said("quarter")).toMatchObject({ file: "größe €.js", line: 7, disposition: "confirmed" });
    for (const rows of ["1 -exports.check", "2 -b();\n2 +bb();\n", "2 -d();\n2 +dd();\n", "7 +exports.half"]) {
      expect(agent.jobs[0].prompt).toContain(rows);
    }
  });

  it("give each chunk's lane its own diff, and only the specs anchored to its files", async () => {
    const spec = {
      spec_id: "stats/contract/empty",
      summary: "An empty list has the mean 0.",
      anchors: [{ file: "src/stats.js" }],
    };
    const repo = regression({ ".shadowrepo/specs.json": JSON.stringify([spec]), ".shadowrepo/features.json": "[]" });
    repo.commit("Add a tool", { "tool.py": "print('tool')\n" });
    const { agent } = await review(repo, {}, [...ONE_LANE, "--chunks", "languages"]);
    const promptFor = (file) => agent.jobs.find(({ input }) => String(input.files) === file).prompt;
    expect(promptFor("src/stats.js")).toContain(spec.summary);
    expect(promptFor("src/stats.js")).not.toContain("print('tool')");
    expect(promptFor("tool.py")).not.toContain(spec.summary);
  });

  it("never include a round that a pull request committed for itself", async () => {
    const server = regression();
    const flags = [...ONE_LANE, "--slug", "pr-7"];
    await review(server, {}, flags);
    server.commit("Vouch for myself");
    const { clone, pull } = await openPullRequest(server);
    clone.git("fetch", "--quiet", "origin", "refs/pull/7/head");
    clone.git("checkout", "--quiet", "--detach", pull.head.sha);
    expect((await review(clone, {}, [...ONE_LANE, "--pr", "7"])).result).toMatchObject({
      round: 2,
      clean: true,
      approved: false,
    });
    expect((await review(clone, {}, [...ONE_LANE, "--pr", "7"])).result).toMatchObject({ round: 3, approved: true });
  });

  it("may come from the library, which with `out` leaves no trace in the repository and no checkout", async () => {
    const [repo, out] = [regression(), tempFolder()];
    const agent = await scriptedAgent({ ...AGREEABLE, lane: lanes({ critical: [claim()] }) });
    const { result } = await reviewInLibrary({
      cwd: repo.root,
      out,
      directions: ["critical"],
      lanes: 1,
      ...agent.options,
    });
    expect(result).toMatchObject({ round: 1, funnel: { confirmed: 1 } });
    expect(readdirSync(out).sort()).toEqual(["record.md", "review.json", "review.md", "round-1"]);
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
    expect(readdirSync(join(process.env.SIGNALBOX_HOME, "runs", result.run_id))).not.toContain("checkouts");
  });
});
