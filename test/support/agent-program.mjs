// The program behind `scriptedAgent`: it passes its job to the test, and does as the test replies.
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { json } from "node:stream/consumers";

const job = await json(process.stdin);
const socket = connect(Number(process.argv[2]), "127.0.0.1");
socket.write(`${JSON.stringify({ job, pid: process.pid })}\n`);
const { stdout = "", stderr = "", exit = 0, usage } = await json(socket);
if (usage) writeFileSync(process.env.SIGNALBOX_USAGE_FILE, JSON.stringify(usage));
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = exit;
