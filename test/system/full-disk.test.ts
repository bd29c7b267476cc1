import { execFile, spawnSync } from "node:child_process";
import { openSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { AGREEABLE, ONE_LANE, regression } from "../review/round/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { CLI } from "../support/cli.ts";
import { createRepo, tempFolder } from "../support/repo.ts";

const canMount = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;

/** Reviews on a small disk, which the first lane fills. Then it makes room, and resumes. */
const SCRIPT = `disk=$1 where=$2 node=$3 cli=$4; shift 4
mount -t tmpfs -o size=4m small "$disk"
if [ "$where" = state ]; then export SIGNALBOX_HOME=$disk; else cp -R . "$disk" && cd "$disk"; fi
"$node" "$cli" review "$@" 2>"$LOGS/first" >/dev/null; echo "exit $?"
rm "$disk/filler"
grep -v -e '^signalbox: ' -e '^Warning: ' "$LOGS/first"
"$node" "$cli" resume "$(grep -o 'review-[0-9]*-[0-9a-f]*' "$LOGS/first" | head -1)" --agent-command "$AGENT" >/dev/null 2>&1
echo "exit $?"; ls plans/topic/reviews`;

test.runIf(canMount).each(["state", "repository"])(
  "a full disk (%s) gives one line, and resume goes on",
  async (where) => {
    const [disk, agent] = [tempFolder(), await scriptedAgent(AGREEABLE)];
    const AGENT = agent.flags.at(-1);
    const filling = `sh -c 'cat /dev/zero > ${disk}/filler 2>/dev/null; exec "$@"' sh ${AGENT}`;
    const words = [disk, where, process.execPath, CLI, ...ONE_LANE, "--agent-command", filling];
    const { stdout } = await promisify(execFile)(
      "unshare",
      ["--map-root-user", "--mount", "sh", "-c", SCRIPT, "sh", ...words],
      { cwd: regression().root, env: { ...process.env, AGENT, LOGS: tempFolder() } },
    );
    expect(stdout.trim().split("\n")).toEqual([
      "exit 1",
      expect.stringMatching(`^Error: The disk that holds ${disk}.* is full\\. Free some space`),
      "exit 0",
      "record.md",
      "round-1",
    ]);
  },
);

test.runIf(process.platform === "linux")("so does output that cannot be written", () => {
  const cwd = createRepo({ "README.md": "Hello.\n" }).root;
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  expect(spawnSync(process.execPath, [CLI, "check"], { cwd, stdio, encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^Error: The output cannot be written, since its disk is full\. .*\n$/),
  });
});
