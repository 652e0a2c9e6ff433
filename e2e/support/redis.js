// A Redis server, as the store that several nodes share.
import { tempFolder } from "./lifetime.js";
import { spareAddresses } from "./neighbours.js";
import { Program, redisPath } from "./programs.js";

/** Gives the environment of a node that uses it. */
export async function startRedis(t) {
  const address = (await spareAddresses(t))();
  const [host, port] = address.split(":");
  const durable = ["--appendonly", "yes", "--appendfsync", "always"];
  const redis = new Program(t, redisPath(), ["--bind", host, "--port", port, "--dir", await tempFolder(t), ...durable]);
  await redis.ready(() => redis.stdout.includes("Ready to accept connections"));
  return { VEZ_STORE: `redis://${address}`, VEZ_SECRET_KEY: "a key that all nodes of this test share" };
}
