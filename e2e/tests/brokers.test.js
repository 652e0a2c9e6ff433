// RabbitMQ is real and read with amqplib. Kafka is librdkafka's mock, read with librdkafka.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { LOGIN, amqpUrl, rabbitMqQueue, startKafka, startRabbitMq, startTwoNodes } from "../support/brokers.js";
import { TOGETHER, email, range, startSale, webhookTo } from "../support/channels.js";
import { tempFolder, until } from "../support/lifetime.js";
import { Program, vezPath } from "../support/programs.js";
import { sizes } from "../support/vez.js";
import { startWebhook } from "../support/webhook.js";

const STOCKED = { line: false, items: sizes({ 40: 1000 }) };

/** Tells events apart by what they are about. */
const label = ({ json: { type, data } }) => `${type} ${(data.hold ?? data.entry).id}`;
const types = (messages) => messages.map(({ json }) => json.type);
/** An outage raises an alert of its own if it happens to last a few seconds. */
const withoutAlerts = (messages) => messages.filter(({ json }) => json.type !== "alert.raised");
const firstOfEach = (messages) => messages.filter(({ id }, index) => messages.findIndex((other) => other.id === id) === index);

/** Makes and releases holds one after another, which fixes the journal's order. Gives the events' labels. */
async function churn(shop, count, sale = "drop") {
  const labels = [];
  while (labels.length < 2 * count) {
    const { id } = await shop(`/v1/sales/${sale}/holds`, { items: { 40: 1 } });
    await shop(`/v1/holds/${id}/release`);
    labels.push(`hold.created ${id}`, `hold.released ${id}`);
  }
  return labels;
}

/** Runs `vez channel test` on this channel. */
async function trial(t, channel) {
  const folder = await tempFolder(t, { "vez.yaml": JSON.stringify({ channels: { events: channel } }) });
  const program = new Program(t, vezPath(), ["channel", "test", "events", "--config", join(folder, "vez.yaml")]);
  return { status: await program.finished(), said: program.stdout + program.stderr };
}

async function assertExplained(t, channel, explanation) {
  const { status, said } = await trial(t, channel);
  assert.equal(status, 1, said);
  assert.match(said, explanation);
  return said;
}

/** What both kinds promise. `checkEnvelopes` is given the messages of one sale. */
function promises(start, checkEnvelopes) {
  return {
    async "two sales' events arrive, each sale's in order"(t) {
      const broker = await start(t);
      const sale = await startSale(t, { events: broker.channel }, { config: { sales: { drop: STOCKED, other: STOCKED } } });
      const [drop, other] = await Promise.all(["drop", "other"].map((id) => churn(sale.shop, 15, id)));
      await until("all have arrived", async () => (await broker.read()).length >= 60);
      assert.deepEqual(await sale.settled(), []);

      const messages = await broker.read();
      assert.equal(new Set(messages.map(({ id }) => id)).size, 60);
      for (const [id, expected] of Object.entries({ drop, other })) {
        const own = messages.filter(({ json }) => json.data.sale === id);
        assert.deepEqual(own.map(label), expected);
        checkEnvelopes(own, id);
      }
    },

    async "what is owed in an outage arrives afterwards in order, with an offer that has ended"(t) {
      const broker = await start(t);
      const sale = await startSale(t, { events: broker.channel }, { stock: 1 });
      const before = await churn(sale.shop, 1);
      await sale.settled();

      await broker.cut();
      // More than one turn of the stream.
      const during = await churn(sale.shop, 55);
      const hold = await sale.hold();
      const entry = await sale.enter({ email: email(1) });
      await sale.shop(`/v1/holds/${hold.id}/release`);
      const offer = await until("the offer is made", async () => (await sale.entrant(entry.token, "GET")).offer);
      await sale.entrant(entry.token, "POST", "/decline", { offer: offer.id, stay: false });
      await sale.logged("the channel is failing");
      await broker.mend();

      assert.deepEqual(await sale.settled(), []);
      await sale.logged("the channel works again");
      const messages = withoutAlerts(await broker.read());
      assert.deepEqual(messages.map(label), [
        ...[...before, ...during, `hold.created ${hold.id}`, `entry.joined ${entry.id}`, `hold.released ${hold.id}`],
        ...["offer.made", "offer.declined", "entry.ended"].map((type) => `${type} ${entry.id}`),
      ]);
      const { data } = messages.at(-3).json;
      assert.deepEqual([data.offer, data.url], [{ id: offer.id, items: { 40: 1 }, expires_at: null }, undefined]);
    },

    async "after kill -9 in mid-stream nothing is missing, and a repeat has the same id"(t) {
      const broker = await start(t);
      await broker.cut();
      const sale = await startSale(t, { events: broker.channel }, { stock: 1 });
      const expected = await churn(sale.shop, 55);
      // Started afresh, it has no attempt under way that could meet the stall with a short batch.
      await sale.vez.crash();
      await broker.stall();
      await broker.mend();
      await sale.vez.start();
      await until("some have arrived", async () => (await broker.read()).length);
      await sale.vez.crash();
      assert.ok((await broker.read()).length < expected.length);

      await sale.vez.start();
      assert.deepEqual(await sale.settled(), []);
      const messages = withoutAlerts(await broker.read());
      assert.ok(messages.length > expected.length, "what was not confirmed goes again");
      assert.deepEqual(firstOfEach(messages).map(label), expected);
      assert.equal(new Set(messages.map((message) => `${message.id} ${label(message)}`)).size, expected.length);
    },

    async "vez channel test: the trial arrives, and an outage is explained"(t) {
      const broker = await start(t);
      const { status, said } = await trial(t, broker.channel);
      assert.equal(status, 0, said);
      const messages = await broker.read();
      assert.deepEqual(types(messages), ["channel.test"]);
      checkEnvelopes(messages, "trial");

      await broker.cut();
      await assertExplained(t, broker.channel, /cannot connect; check the/);
    },
  };
}

const runAll = (t, tests) => Promise.all(Object.entries(tests).map(([name, body]) => t.test(name, body)));

describe("brokers", { concurrency: 2 }, () => {
  test("RabbitMQ", TOGETHER, async (t) => {
    const rabbit = await startRabbitMq(t);
    const start = (t) => rabbitMqQueue(t, rabbit);

    await runAll(t, {
      ...promises(start, (messages, sale) => {
        for (const { fields, properties, json } of messages) {
          const { type, headers, deliveryMode, contentType } = properties;
          assert.deepEqual([fields.routingKey, type, headers, deliveryMode, contentType], [json.type, json.type, { sale }, 2, "application/json"]);
        }
      }),

      async "two nodes on one Redis give each event once, and either carries on alone"(t) {
        const broker = await start(t);
        const nodes = await startTwoNodes(t, { channels: { events: broker.channel }, sales: { drop: STOCKED } });
        let calls = 0;
        const shop = (path, body) => nodes[calls++ % nodes.length].call("POST", path, "shop", body);
        const settled = () => until("nothing is owed", async () => (await nodes[0].call("GET", "/v1/admin/sales/drop/stats", "admin")).notices.owed === 0);

        const expected = await churn(shop, 20);
        await until("all have arrived", async () => (await broker.read()).length >= expected.length);
        await settled();
        assert.deepEqual((await broker.read()).map(label), expected);

        // The first to start is the one that sends.
        await nodes.shift().stop("SIGKILL");
        expected.push(...(await churn(shop, 5)));
        await settled();
        assert.deepEqual(firstOfEach(await broker.read()).map(label), expected);
      },

      async "the body is the webhook's, and `only` chooses the types, also under a `rate`"(t) {
        const [broker, hooks] = await Promise.all([start(t), startWebhook(t)]);
        const only = ["entry.joined"];
        const sale = await startSale(t, { events: { ...broker.channel, only, rate: "50/s" }, shop: { ...webhookTo(hooks), only } }, { stock: 1 });
        await sale.hold();
        for (const n of range(8)) await sale.enter({ name: "Ana", email: email(n) });
        await sale.settled();
        // `poll_after_ms` has jitter.
        const body = ({ json }) => ({ ...json, data: { ...json.data, entry: { ...json.data.entry, poll_after_ms: 0 } } });
        const sent = hooks.accepted.map(body).sort((a, b) => a.data.entry.position - b.data.entry.position);
        assert.equal(sent.length, 8);
        assert.deepEqual((await broker.read()).map(body), sent);
      },

      async "an offer that only the broker has taken waits, and is not missed"(t) {
        const [broker, hooks] = await Promise.all([start(t), startWebhook(t)]);
        // This receiver refuses whatever is signed with another secret.
        const shop = { ...webhookTo(hooks, { secret: `whsec_${btoa("another secret of 24 bytes")}` }), only: ["offer.made"] };
        const sale = await startSale(t, { events: broker.channel, shop }, { sale: { waitlist: { offer_time: "1s" } } });
        await sale.enter({ email: email(1) });
        await sale.restock();
        await until("the broker has the alert", async () => (await broker.read()).some(({ json }) => json.data.alert?.code === "offers_waiting"));
        assert.deepEqual(types(withoutAlerts(await broker.read())), ["entry.joined", "offer.made"]);
      },

      async "an event that no queue takes is listed as rejected"(t) {
        const broker = await start(t);
        const sale = await startSale(t, { events: { rabbitmq: { ...broker.channel.rabbitmq, queue: undefined } } }, { stock: 1 });
        await sale.hold();
        assert.deepEqual(await sale.failures(), [["events", "rejected", null]]);
      },

      async "a full queue holds the stream up, and loses nothing"(t) {
        const broker = await start(t);
        const { client, name } = broker;
        await client.assertExchange(name, "topic", { durable: true });
        await client.assertQueue(`${name}-small`, { maxLength: 4, overflow: "reject-publish" });
        await client.bindQueue(`${name}-small`, name, "hold.*");
        const sale = await startSale(t, { events: { rabbitmq: { ...broker.channel.rabbitmq, queue: undefined } } }, { stock: 1 });
        const expected = await churn(sale.shop, 5);
        await sale.logged("a queue may be full");

        const messages = [];
        await client.consume(`${name}-small`, (got) => messages.push({ id: got.properties.messageId, json: JSON.parse(got.content) }), { noAck: true });
        await until("all have arrived", () => firstOfEach(messages).length >= expected.length);
        assert.deepEqual(firstOfEach(messages).map(label), expected);
      },

      async "vez channel test: a wrong password, virtual host or kind of exchange is explained"(t) {
        const said = await assertExplained(t, { rabbitmq: { url: amqpUrl(rabbit.port, { ...LOGIN, password: "not-the-password" }) } }, /credentials[^]*ACCESS.REFUSED/);
        assert.doesNotMatch(said, /not-the-password/);
        await assertExplained(t, { rabbitmq: { url: amqpUrl(rabbit.port, LOGIN, "nowhere") } }, /virtual host[^]*nowhere/);
        await assertExplained(t, { rabbitmq: { url: amqpUrl(rabbit.port), exchange: "amq.fanout" } }, /cannot declare the exchange[^]*inequivalent/);
      },
    });
  });

  test("Kafka, on a mock", TOGETHER, (t) =>
    runAll(t, {
      ...promises(startKafka, (messages, sale) => {
        for (const { key, headers, partition, id, json } of messages) {
          assert.deepEqual([key, headers, partition], [sale, { id, type: json.type }, messages[0].partition]);
        }
      }),

      async "the stream follows its partition to a new leader"(t) {
        const broker = await startKafka(t);
        const sale = await startSale(t, { events: broker.channel }, { stock: 1 });
        const before = await churn(sale.shop, 2);
        await sale.settled();
        await broker.lead(2);
        const after = await churn(sale.shop, 2);
        await sale.settled();
        assert.deepEqual((await broker.read()).map(label), [...before, ...after]);
      },

      async "a broker that throttles gets one copy of each event"(t) {
        const broker = await startKafka(t, { throttleMs: 200 });
        const sale = await startSale(t, { events: broker.channel }, { stock: 1 });
        const expected = [];
        for (let round = 0; round < 3; round++) {
          expected.push(...(await churn(sale.shop, 1)));
          assert.deepEqual(await sale.settled(), []);
        }
        assert.deepEqual((await broker.read()).map(label), expected);
        assert.ok(broker.batches() <= expected.length, `${broker.batches()} batches were sent`);
      },

      async "vez channel test: a missing topic is explained"(t) {
        const { channel } = await startKafka(t);
        await assertExplained(t, { kafka: { ...channel.kafka, topic: "missing" } }, /there is no such topic/);
      },
    }),
  );
});
