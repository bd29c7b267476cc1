import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createEmulator } from "emulate";
import { onTestFinished } from "vitest";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function startEmulator(seed) {
  for (let attempt = 0; ; attempt++) {
    const probe = createServer();
    const port = await listen(probe);
    await once(probe.close(), "close");
    try {
      return { emulator: await createEmulator({ service: "github", port, seed }), origin: `http://127.0.0.1:${port}` };
    } catch (error) {
      // Another test took the port in between.
      if (error.code !== "EADDRINUSE" || attempt > 3) throw error;
    }
  }
}

/**
 * The GitHub emulator on loopback with the repositories me/app and me/lib, behind a proxy that records
 * requests and can answer in its place. The tokens are `tok` (the owner, me) and `outsider`.
 */
export async function startGitHub({ repo = {} } = {}) {
  const { emulator, origin } = await startEmulator({
    tokens: { tok: { login: "me" }, outsider: { login: "outsider" } },
    github: {
      users: [{ login: "me" }, { login: "outsider" }],
      repos: ["app", "lib"].map((name) => ({ owner: "me", name, auto_init: true, ...repo })),
    },
  });
  const requests = [];
  const interceptors = [];

  async function forward({ method, path, body, authorization }) {
    const headers = { "content-type": "application/json", ...(authorization && { authorization }) };
    const response = await fetch(origin + path, { method, headers, body: body && JSON.stringify(body) });
    const [content, link] = [await response.text(), response.headers.get("link")];
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      headers: link ? { link } : {},
      body: isJson && content ? JSON.parse(content) : content,
    };
  }

  const proxy = createServer(async (incoming, outgoing) => {
    const content = await text(incoming);
    const { method, url: path, headers } = incoming;
    const request = {
      method,
      path,
      body: content ? JSON.parse(content) : undefined,
      authorization: headers.authorization,
    };
    requests.push(request);
    let answer;
    for (const interceptor of interceptors) answer ??= await interceptor(request, () => forward(request));
    answer ??= await forward(request);
    if (answer === "drop") return outgoing.destroy();
    outgoing.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    outgoing.end(JSON.stringify(answer.body ?? {}));
  });
  const url = `http://127.0.0.1:${await listen(proxy)}`;
  onTestFinished(async () => {
    proxy.close().closeAllConnections();
    await emulator.close();
  });

  /** Calls the emulator directly, unrecorded. A path without a leading slash is inside me/app. */
  async function api(method, path, body?, token = "tok") {
    const full = path.startsWith("/") ? path : `/repos/me/app/${path}`;
    const answer = await forward({ method, path: full, body, authorization: `token ${token}` });
    if (answer.status >= 400) throw new Error(`${method} ${full}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  /** As GitHub answers at the old address of a repository or an issue. */
  function redirect(from, to) {
    interceptors.unshift(({ method, path }) => {
      if (!`${path}/`.replace("?", "/").startsWith(`${from}/`)) return;
      return { status: method === "GET" ? 301 : 307, headers: { location: url + path.replace(from, to) } };
    });
  }

  return {
    redirect,
    /** Moves an issue of me/app to me/lib, where it gets the next number. */
    async transfer(number) {
      const { title, body } = await api("GET", `issues/${number}`);
      const moved = await api("POST", "/repos/me/lib/issues", { title, body });
      redirect(`/repos/me/app/issues/${number}`, `/repos/me/lib/issues/${moved.number}`);
    },
    env: { GITHUB_API_URL: url, GH_TOKEN: "tok", GH_REPO: "me/app" },
    api,
    /** Every request of the product: `{method, path, body}`. */
    requests,
    /** `interceptor(request, forward)` returns `{status, headers, body}`, "drop" to hang up, or nothing to pass. */
    intercept: (interceptor) => interceptors.push(interceptor),
  };
}

/** GitHub's answer when the hourly limit is spent and resets in `seconds`. */
export function rateLimited(seconds) {
  const headers = {
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + seconds),
  };
  return { status: 403, headers, body: { message: "API rate limit exceeded" } };
}

/** A member of the organisation who keeps that private, as a workflow's token sees them. */
export const PRIVATE_MEMBER = { user: { login: "quiet", type: "User" }, author_association: "CONTRIBUTOR" };

/** An interceptor that knows the private member's rights. */
export function privateMembersRights({ path }) {
  return path.endsWith("/collaborators/quiet/permission") ? { body: { permission: "write" } } : undefined;
}
