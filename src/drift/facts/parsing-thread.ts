// The program of the second thread. A fault ends it, and the first thread then does its jobs.
import { parentPort } from "node:worker_threads";
import { type Job, PARSERS } from "./parsers.ts";

parentPort?.on("message", async ({ number, parser, text, path }: Job) => {
  parentPort?.postMessage({ number, json: JSON.stringify(await PARSERS[parser](text, path)) });
});
