import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterAll } from "vitest";

const servers = [];
afterAll(() => {
  for (const server of servers) server.close();
});

const dial = (address) => connect(Number(address.split(":")[1]), "127.0.0.1").on("error", () => {});

/** Stands between two peers and keeps what passes. `meddle(bytes, way, connection)` returns what goes on, or null to cut. */
export async function startRelay(target) {
  const relay = { target, address: "", connections: [], meddle: undefined };
  const server = createServer((caller) => {
    const callee = dial(relay.target);
    const connection = { out: [], back: [], cut: () => [caller, callee].map((socket) => socket.destroy()) };
    relay.connections.push(connection);
    for (const [from, to, way] of [
      [caller, callee, "out"],
      [callee, caller, "back"],
    ]) {
      from.on("error", () => {}).on("close", () => to.end());
      from.on("data", (bytes) => {
        connection[way].push(bytes);
        const passed = relay.meddle ? relay.meddle(Buffer.from(bytes), way, connection) : bytes;
        if (passed) to.write(passed);
        else connection.cut();
      });
    }
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  relay.address = `127.0.0.1:${server.address().port}`;
  return relay;
}

export const overheard = ({ connections }) => Buffer.concat(connections.flatMap(({ out, back }) => [...out, ...back]));

/** Sends a caller's bytes again, and resolves once the other end has hung up. */
export async function replay({ target }, { out }) {
  const socket = dial(target).resume();
  socket.write(Buffer.concat(out));
  await new Promise((resolve) => socket.once("close", resolve));
}
