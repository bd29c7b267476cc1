import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher, RequestInit as ProxiedInit } from "undici";
import { remember } from "./collections.ts";
import { SignalboxError } from "./errors.ts";

export const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/** By proxy, with "" for none. */
const dispatchers = new Map<string, Dispatcher>();

/**
 * A `fetch` for one server. Node's own ignores HTTPS_PROXY and NO_PROXY, and drops a reply that is silent for five
 * minutes. This one waits until its caller's signal fires.
 */
export async function fetchFor(server: URL): Promise<typeof fetch> {
  const undici = await import("undici");
  const proxy = LOOPBACK_HOSTS.includes(server.hostname) ? "" : getProxyForUrl(server.href);
  if (proxy && !(/^https?:/.test(proxy) && URL.canParse(proxy))) {
    // The address may hold a password, so it is not quoted.
    throw new SignalboxError(
      `The proxy for ${server.host} is not an HTTP proxy's URL. Set HTTPS_PROXY to one such as http://HOST:PORT, or add the server to NO_PROXY.`,
    );
  }
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = remember(dispatchers, proxy, () =>
    proxy ? new undici.ProxyAgent({ ...patient, uri: proxy }) : new undici.Agent(patient),
  );
  return (resource, init) =>
    undici.fetch(resource as string | URL, { ...(init as ProxiedInit), dispatcher }) as Promise<Response>;
}
