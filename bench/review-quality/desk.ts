import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinWords } from "../../src/text/words.ts";
import { opaque } from "./cases.ts";

export interface Handout {
  number: number;
  file: string;
  role: string;
  /** Tells one try at one job from any other. */
  key: string;
  isNew: boolean;
}

/** The folder where a host's agents find their jobs: `17.md` is all that one needs, and `17/` is its scratch folder. */
export class Desk {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** `submit` is the command that takes the answer, less the answer's file. A job among `earlier` keeps its file. */
  handOut({ prompt, role, submit }: { prompt: string; role: string; submit: string[] }, earlier: Handout[]): Handout {
    const key = opaque(submit, prompt);
    const same = earlier.find((one) => one.key === key && existsSync(one.file));
    if (same) return same;
    const number = this.#takeNumber();
    const [scratch, answer] = [this.#scratch(number), this.#answer(number)];
    const sections = [
      prompt.trimEnd(),
      "## Handing in",
      `Keep files of your own in ${scratch}. Apart from that folder and the checkout, read nothing on this machine, and use no network: this job is part of a measurement.`,
      `Write the answer to ${answer}, and run the command below. If it is refused, correct the answer and run it again. Once it is accepted, reply with the one word "done".`,
      `    ${joinWords([...submit, answer])}\n`,
    ];
    writeFileSync(`${scratch}.md`, sections.join("\n\n"));
    return { number, file: `${scratch}.md`, role, key, isNew: true };
  }

  isUntouched({ number, file }: Handout): boolean {
    return existsSync(file) && !existsSync(this.#answer(number));
  }

  /** Leaves nothing for a later agent to come across. The empty folder stays, so that its number is not used again. */
  withdraw({ number, file }: Handout): void {
    for (const path of [file, this.#scratch(number)]) rmSync(path, { recursive: true, force: true });
    mkdirSync(this.#scratch(number), { recursive: true });
  }

  #takeNumber(): number {
    mkdirSync(this.#folder, { recursive: true });
    let number = Math.max(0, ...readdirSync(this.#folder).map((name) => Number(name) || 0)) + 1;
    // Another trial may be taking numbers too. Only one of us makes the folder.
    while (!mkdirSync(this.#scratch(number), { recursive: true })) number++;
    return number;
  }

  #scratch(number: number): string {
    return join(this.#folder, `${number}`);
  }

  #answer(number: number): string {
    return join(this.#scratch(number), "answer.json");
  }
}
