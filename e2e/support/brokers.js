// A real RabbitMQ, librdkafka's mock of Kafka, and nodes of Vez that share a real Redis.
//
// A broker here has the `channel` that leads to it, and:
// - `read()`, which gives every message so far, each with its `id` and `json`;
// - `cut()` and `mend()`, which begin and end an outage;
// - `stall()`, after which it takes some events and leaves Vez waiting for an answer.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import amqp from "amqplib";
import { atEnd, tempFolder } from "./lifetime.js";
import { Program, vezPath } from "./programs.js";
import { startCallable } from "./python.js";

/** Debian's `rabbitmq-server` on PATH is a wrapper that only root may run. */
const RABBITMQ = process.env.RABBITMQ_SERVER || "/usr/lib/rabbitmq/bin/rabbitmq-server";

export const LOGIN = { user: "vez", password: "rabbit-password" };

/** Enough for the handshake and about ten events. */
const BYTES_BEFORE_A_STALL = 8_000;

/** Two of Kafka's request keys, and one of its error codes. */
const [PRODUCE, API_VERSIONS, UNSUPPORTED_VERSION] = [0, 18, 35];

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** For programs that cannot take port 0. */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer());
  const ports = await Promise.all(servers.map(listen));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy()))).on("error", () => resolve(false));
  });

/** Starts a node with an epmd of its own. Gives its `port`, and an amqplib `connection`. */
export async function startRabbitMq(t) {
  if (!existsSync(RABBITMQ)) throw new Error(`Cannot find ${RABBITMQ}. Install rabbitmq-server, or set RABBITMQ_SERVER.`);
  const [port, epmdPort, nodePort] = await freePorts(3);
  const folder = await tempFolder(t, {
    "rabbitmq.conf": `listeners.tcp.1 = 127.0.0.1:${port}\ndefault_user = ${LOGIN.user}\ndefault_pass = ${LOGIN.password}\n`,
    "rabbitmq-env.conf": "",
    enabled_plugins: "[].",
  });
  // Erlang would otherwise start one as a daemon, which outlives the node.
  const epmd = new Program(t, "epmd", ["-address", "127.0.0.1", "-port", String(epmdPort)]);
  await epmd.ready(() => isListening(epmdPort));
  const node = new Program(t, RABBITMQ, ["-noinput"], {
    HOME: folder,
    ERL_EPMD_ADDRESS: "127.0.0.1",
    ERL_EPMD_PORT: String(epmdPort),
    ERL_CRASH_DUMP_SECONDS: "0",
    // With this the script becomes the node, so a signal reaches the node itself.
    RABBITMQ_ALLOW_INPUT: "true",
    RABBITMQ_NODENAME: "vez-e2e@localhost",
    RABBITMQ_DIST_PORT: String(nodePort),
    RABBITMQ_CONF_ENV_FILE: join(folder, "rabbitmq-env.conf"),
    RABBITMQ_CONFIG_FILE: join(folder, "rabbitmq.conf"),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, "advanced.config"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, "enabled_plugins"),
    RABBITMQ_MNESIA_BASE: join(folder, "data"),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_LOGS: "-",
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: "+S 2 +sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}",
  });
  // A clean stop takes seconds, and its data is about to be deleted.
  atEnd(t, () => node.stop("SIGKILL"));
  await node.ready(() => node.stdout.includes("Server startup complete"));
  const connection = await amqp.connect(amqpUrl(port), { noDelay: true });
  atEnd(t, () => connection.close());
  return { port, connection };
}

export const amqpUrl = (port, { user, password } = LOGIN, vhost = "%2f") => `amqp://${user}:${password}@127.0.0.1:${port}/${vhost}`;

/** A broker with an exchange and a queue of its own, both called `name`, which Vez is to declare. */
export async function rabbitMqQueue(t, { port, connection }) {
  const [name, proxy, client] = [randomUUID(), await startProxy(t, port), await connection.createChannel()];
  const messages = [];
  async function read() {
    // Unlike a check, this does not close the channel if Vez has yet to declare the queue.
    await client.assertQueue(name, { durable: true });
    for (let got; (got = await client.get(name, { noAck: true })); ) {
      messages.push({ ...got, id: got.properties.messageId, json: JSON.parse(got.content) });
    }
    return [...messages];
  }
  return { ...proxy, name, client, read, channel: { rabbitmq: { url: amqpUrl(proxy.port), exchange: name, queue: name } } };
}

async function startProxy(t, target) {
  const sockets = new Set();
  let [isCut, stallsNext] = [false, false];
  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return near.destroy();
    const far = connect({ port: target, host: "127.0.0.1", noDelay: true });
    let allowance = stallsNext ? BYTES_BEFORE_A_STALL : Infinity;
    stallsNext = false;
    for (const [socket, other] of [[near, far], [far, near]]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => other.destroy());
    }
    near.on("data", (data) => (allowance -= data.length) >= 0 && far.write(data));
    far.pipe(near);
  });
  const cut = () => {
    isCut = true;
    sockets.forEach((socket) => socket.destroy());
  };
  atEnd(t, async () => {
    cut();
    await once(server.close(), "close");
  });
  return { port: await listen(server), cut, mend: () => (isCut = false), stall: () => (stallsNext = true) };
}

/** Calls `handle` with each of Kafka's frames, which begin with their length. */
function onFrames(socket, handle) {
  let rest = Buffer.alloc(0);
  socket.on("data", (data) => {
    rest = Buffer.concat([rest, data]);
    for (let end; rest.length >= 4 && rest.length >= (end = 4 + rest.readInt32BE()); rest = rest.subarray(end)) handle(rest.subarray(0, end));
  });
}

/**
 * A proxy that makes a mock broker more like a real one. It writes `quota.ms` as a throttle into each answer to
 * Produce, and counts those as `quota.batches`. It also mends the mock's refusal of a newer ApiVersions.
 */
async function startKafkaProxy(t, target, quota) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: target, host: "127.0.0.1", noDelay: true });
    for (const [socket, other] of [[near, far], [far, near]]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => other.destroy());
    }
    const requests = new Map();
    onFrames(near, (request) => {
      requests.set(request.readInt32BE(8), { key: request.readInt16BE(4), version: request.readInt16BE(6) });
      far.write(request);
    });
    onFrames(far, (answer) => {
      const id = answer.readInt32BE(4);
      const { key, version } = requests.get(id);
      if (key === API_VERSIONS && answer.readInt16BE(8) === UNSUPPORTED_VERSION) return near.write(versionRefusal(id));
      if (key === PRODUCE) {
        // The throttle is the last field. From version 9, an empty list of tags follows it.
        answer.writeInt32BE(quota.ms, answer.length - (version >= 9 ? 5 : 4));
        quota.batches++;
      }
      near.write(answer);
    });
  });
  atEnd(t, async () => {
    sockets.forEach((socket) => socket.destroy());
    await once(server.close(), "close");
  });
  return listen(server);
}

/** Says that ApiVersions has versions 0 to 2. This must have the layout of version 0, which the mock's lacks. */
function versionRefusal(id) {
  const frame = Buffer.alloc(20);
  frame.writeInt32BE(frame.length - 4);
  frame.writeInt32BE(id, 4);
  frame.writeInt16BE(UNSUPPORTED_VERSION, 8);
  frame.writeInt32BE(1, 10);
  [API_VERSIONS, 0, 2].forEach((value, n) => frame.writeInt16BE(value, 14 + 2 * n));
  return frame;
}

/**
 * A mock cluster of two brokers, with the topic "vez". `lead(2)` moves its partitions to the second.
 * With `throttleMs`, it stores each batch and asks for that wait. `batches()` counts those that it has answered.
 */
export async function startKafka(t, { throttleMs = 0 } = {}) {
  const peer = await startCallable(t, "kafka_cluster");
  const call = async (method, ...args) => JSON.parse((await peer({ method, arguments: args })).result);
  const quota = { ms: throttleMs, batches: 0 };
  const ports = await Promise.all((await call("brokers")).map((broker) => startKafkaProxy(t, Number(broker.split(":")[1]), quota)));
  await call("advertise", ports);
  return {
    channel: { kafka: { brokers: ports.map((port) => `127.0.0.1:${port}`), topic: "vez" } },
    read: async () => (await call("read")).map((record) => ({ ...record, id: record.headers.id, json: JSON.parse(record.body) })),
    cut: () => call("cut"),
    mend: () => call("mend"),
    stall: () => call("stall"),
    lead: (broker) => call("lead", broker),
    batches: () => quota.batches,
  };
}

/** Serves one configuration from two nodes. Each has `call(method, path, as, body)` and `stop(signal)`. */
export async function startTwoNodes(t, config) {
  const [[port], folder] = [await freePorts(1), await tempFolder(t, { "vez.yaml": JSON.stringify(config) })];
  const durable = ["--appendonly", "yes", "--appendfsync", "always"];
  const redis = new Program(t, "redis-server", ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, "--save", "", ...durable]);
  await redis.ready(() => redis.stdout.includes("Ready to accept connections"));
  const keys = { admin: randomUUID(), shop: randomUUID() };

  async function startNode() {
    const args = ["serve", "--listen", "127.0.0.1:0", "--store", `redis://127.0.0.1:${port}`, "--config", join(folder, "vez.yaml")];
    const program = new Program(t, vezPath(), args, { VEZ_ADMIN_KEY: keys.admin, VEZ_SHOP_KEY: keys.shop });
    const { address } = JSON.parse(await program.ready(() => program.stderr.match(/.*"message":"listening".*\n/)?.[0]));
    async function call(method, path, as, body) {
      const headers = { "Content-Type": "application/json", Authorization: `Bearer ${keys[as]}` };
      const reply = await fetch(`http://${address}${path}`, { method, headers, body: JSON.stringify(body) });
      const text = await reply.text();
      assert.ok(reply.ok, `${method} ${path} answered ${reply.status}: ${text}`);
      return JSON.parse(text);
    }
    return { call, stop: (signal) => program.stop(signal) };
  }
  return [await startNode(), await startNode()];
}
