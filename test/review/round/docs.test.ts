import { expect, it } from "vitest";
import { claim, regression, review } from "./support.ts";

const SENTENCE = "`mean()` gives 0 when the values have no length.";

it("gives the reader the sections about the changed code, and takes a finding on one", async () => {
  const repo = regression({ "README.md": `# Stats\n\n## Mean\n\n${SENTENCE}\n\n## Licence\n\nIt is free.\n` });
  const wrong = claim({
    file: "README.md",
    line: 5,
    quote: SENTENCE,
    severity: "MINOR",
    claim: "The page promises 0.",
  });
  const lane = ({ input }) => ({ files_reviewed: input.files, notes: "", findings: [wrong] });
  const { agent, said } = await review(repo, { lane }, []);
  const prompts = agent.asked("lane").map(({ prompt }) => prompt);
  expect(prompts).toEqual([expect.stringContaining(SENTENCE)]);
  expect(prompts[0]).not.toContain("It is free.");
  expect(said("promises 0")).toMatchObject({ file: "README.md", line: 5, disposition: "confirmed" });
});

it("only names a section that is out of proportion to a small change", async () => {
  const repo = regression({ "README.md": `# Stats\n\n## Mean\n\n${SENTENCE}\n\n${"More about it. ".repeat(100)}\n` });
  const lane = ({ input }) => ({ files_reviewed: input.files, notes: "", findings: [] });
  const { agent } = await review(repo, { lane }, []);
  const [{ prompt }] = agent.asked("lane");
  expect(prompt).toContain("Open `README.md:3-7`.");
  expect(prompt).not.toContain(SENTENCE);
});
