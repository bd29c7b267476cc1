import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** A company's proxy. Every tunnel leads to the mock at `target`, whatever host it was asked for. */
export async function startProxy(target) {
  const tunnels = [];
  const server = createServer((request, response) => {
    tunnels.push(request.url);
    response.writeHead(502).end();
  });
  server.on("connect", (request, client) => {
    tunnels.push(request.url);
    const far = connect(Number(new URL(target).port), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(far).pipe(client);
    });
    far.on("error", () => client.destroy());
    client.on("error", () => far.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { tunnels, env: { http_proxy: url, HTTP_PROXY: url, no_proxy: "", NO_PROXY: "" } };
}
