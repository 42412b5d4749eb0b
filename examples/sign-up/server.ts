// Stands in for the app's back end. It keeps its users in memory.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export const users = new Map<string, { id: string; email: string; password: string }>();

export const server = createServer(async (request, response) => {
  if (request.method === "POST") {
    const { email } = (await json(request)) as { email: string };
    const user = { id: crypto.randomUUID(), email, password: crypto.randomUUID() };
    users.set(user.id, user);
    response.end(JSON.stringify(user));
  } else {
    const removed = request.method === "DELETE" && users.delete(request.url?.split("/").at(-1) ?? "");
    response.writeHead(removed ? 204 : 404).end();
  }
});

if (import.meta.main) {
  server.listen(0, "127.0.0.1", () => {
    console.log(`export USERS_URL=http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  });
}
