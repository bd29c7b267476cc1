import { randomUUID } from "node:crypto";
import { rename } from "node:fs/promises";
import { remember } from "../system/collections.ts";
import { hasCode } from "../system/errors.ts";
import { Checkout } from "./checkout.ts";
import type { Prepare, Workspace } from "./workspace.ts";

/** Lends a checkout to one job at a time, so that a change in it has one author. */
export class CheckoutPool {
  readonly #workspace: Workspace;
  readonly #idle = new Map<string, Checkout[]>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  async take(commit: string, prepare?: Prepare): Promise<Checkout> {
    const idle = prepare ? undefined : this.#idle.get(commit)?.pop();
    if (idle) return idle;
    const checkout = await this.#workspace.checkout(commit, prepare);
    await checkout.seal();
    return checkout;
  }

  /** Only for a checkout that is exactly as it was made, with nothing prepared in it. */
  giveBack(checkout: Checkout): void {
    remember(this.#idle, checkout.commit, () => []).push(checkout);
  }
}

/** Makes the checkout at `folder` unless it is there. It appears whole or not at all, whoever else is making it. */
export async function ensureCheckout(workspace: Workspace, commit: string, folder: string): Promise<void> {
  if (await Checkout.open(folder)) return;
  const checkout = await workspace.checkout(commit, undefined, `${folder}.${randomUUID()}`);
  await checkout.seal();
  try {
    await rename(checkout.folder, folder);
  } catch (error) {
    await checkout.remove();
    if (!hasCode(error, "ENOTEMPTY", "EEXIST", "EPERM")) throw error;
  }
}
