import { allPages, type GitHub } from "./client.ts";
import { failedWith } from "./errors.ts";

export interface RepositoryFacts {
  private: boolean;
  has_issues: boolean;
  archived: boolean;
}

export function getRepository(github: GitHub): Promise<RepositoryFacts> {
  return github.request("GET /repos/{owner}/{repo}");
}

export interface Label {
  name: string;
  /** Six hex digits. */
  color: string;
  description: string;
}

const LABELS = "/repos/{owner}/{repo}/labels";

/** Creates the labels that the repository lacks, and leaves those that it has as they are. */
export async function ensureLabels(github: GitHub, labels: Label[]): Promise<void> {
  const existing = await allPages(github.pages<Label>(`GET ${LABELS}`));
  // GitHub does not tell names apart by case.
  const names = new Set(existing.map(({ name }) => name.toLowerCase()));
  for (const label of labels) {
    if (names.has(label.name.toLowerCase())) continue;
    names.add(label.name.toLowerCase());
    try {
      await github.request(`POST ${LABELS}`, { ...label });
    } catch (error) {
      // Somebody else created it since the list was read.
      if (!failedWith(error, "rejected")) throw error;
    }
  }
}
