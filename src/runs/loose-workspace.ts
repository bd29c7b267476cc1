import { withScratchFolder } from "../system/folders.ts";
import { RunObjects } from "./run-objects.ts";
import { resolveSettings } from "./settings.ts";
import type { RunOptions, RunRequest } from "./start.ts";
import { Workspace } from "./workspace.ts";

/** Lends checkouts and the sandbox to work that asks no model, and so has nothing to resume and leaves no run behind. */
export async function withLooseWorkspace<T>(
  { repository: { root }, config, extraObjects }: RunRequest<unknown>,
  { sandbox, signal }: RunOptions,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const settings = await resolveSettings({ sandbox }, config, root, () => {});
  return withScratchFolder(async (folder) => {
    await new RunObjects(root, folder).prepare(extraObjects);
    return use(new Workspace({ folder, record: { root, settings } }, { signal }));
  });
}
