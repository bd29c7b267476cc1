import type { GitHub } from "./client.ts";
import { failedWith } from "./errors.ts";

export interface RepositoryFacts {
  private: boolean;
  has_issues: boolean;
  archived: boolean;
}

export function getRepository(github: GitHub): Promise<RepositoryFacts> {
  return github.request("GET /repos/{owner}/{repo}");
}

/** Whether the user may manage the repository's issues. Null when the token is not allowed to ask. */
export async function canTriage(github: GitHub, login: string): Promise<boolean | null> {
  try {
    const route = "GET /repos/{owner}/{repo}/collaborators/{login}/permission";
    const { permission, role_name } = await github.request<{ permission: string; role_name?: string }>(route, {
      login,
    });
    // Everybody may read a public repository, and `permission` shows triage as read.
    return role_name === "triage" || !["none", "read", "pull"].includes(permission);
  } catch (error) {
    if (failedWith(error, "not-found")) return false;
    if (failedWith(error, "forbidden", "unauthorized")) return null;
    throw error;
  }
}
