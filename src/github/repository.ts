import type { GitHub } from "./client.ts";

export interface RepositoryFacts {
  private: boolean;
  has_issues: boolean;
  archived: boolean;
}

export function getRepository(github: GitHub): Promise<RepositoryFacts> {
  return github.request("GET /repos/{owner}/{repo}");
}
