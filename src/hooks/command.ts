import { defineCommand } from "../commands/command.ts";
import { runHook } from "./hook.ts";

/** For the help, and for `-C DIR hook`. A plain `signalbox hook` is answered before the table loads. */
const hookCommand = defineCommand({
  name: "hook",
  examples: [
    "init --hooks    has Claude Code and Codex call it",
    `echo '{"hook_event_name": "Stop"}' | signalbox hook`,
  ],
  options: {},
  attend: () => runHook().then(() => 0),
});

export const commands = [hookCommand];
