"""librdkafka's mock Kafka cluster, read by librdkafka's consumer.

confluent-kafka has no binding for the mock's controls, so they are called through ctypes.
"""

import ctypes
import json
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, TopicPartition, cimpl

from calls import serve

TOPIC = b"vez"
PARTITIONS = 4
BROKERS = (1, 2)
PRODUCE = 0
AN_HOUR_MS = 3_600_000

# The extension links to librdkafka, so its symbols are found through it.
rdkafka = ctypes.CDLL(cimpl.__file__)
rdkafka.rd_kafka_new.restype = c_void_p
rdkafka.rd_kafka_mock_cluster_new.restype = c_void_p
rdkafka.rd_kafka_mock_cluster_bootstraps.restype = c_char_p


class Cluster:
    def __init__(self) -> None:
        owner = c_void_p(rdkafka.rd_kafka_new(0, None, None, c_size_t(0)))
        self.handle = c_void_p(rdkafka.rd_kafka_mock_cluster_new(owner, len(BROKERS)))
        self.control("topic_create", TOPIC, PARTITIONS, len(BROKERS))
        self.lead(BROKERS[0])

    def control(self, name: str, *arguments: object) -> None:
        if code := getattr(rdkafka, f"rd_kafka_mock_{name}")(self.handle, *arguments):
            raise RuntimeError(f"{name} failed with {code}")

    def brokers(self) -> list[str]:
        addresses: bytes = rdkafka.rd_kafka_mock_cluster_bootstraps(self.handle)
        return addresses.decode().split(",")

    def lead(self, broker: int) -> None:
        for partition in range(PARTITIONS):
            self.control("partition_set_leader", TOPIC, partition, broker)

    def advertise(self, ports: list[int]) -> None:
        """Clients are told that the brokers are at these ports."""
        for broker, port in zip(BROKERS, ports, strict=True):
            rdkafka.rd_kafka_mock_broker_set_host_port(self.handle, broker, b"127.0.0.1", port)

    def cut(self) -> None:
        for broker in BROKERS:
            self.control("broker_set_down", broker)

    def mend(self) -> None:
        for broker in BROKERS:
            self.control("broker_set_up", broker)

    def stall(self) -> None:
        """The first broker stores the next batch, and does not answer."""
        arguments = (BROKERS[0], PRODUCE, c_size_t(1), c_int(0), c_int(AN_HOUR_MS))
        self.control("broker_push_request_error_rtts", *arguments)

    def read(self) -> list[dict[str, object]]:
        """Every record of the topic, each partition's in order."""
        consumer = Consumer(
            {
                "bootstrap.servers": ",".join(self.brokers()),
                "group.id": "test",
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "check.crcs": True,
                "fetch.wait.max.ms": 10,
            }
        )
        consumer.assign(
            [TopicPartition(TOPIC.decode(), n, OFFSET_BEGINNING) for n in range(PARTITIONS)]
        )
        records: list[dict[str, object]] = []
        unfinished = set(range(PARTITIONS))
        while unfinished:
            message: Any = consumer.poll(30)
            if message.error() is None:
                records.append(
                    {
                        "partition": message.partition(),
                        "key": message.key().decode(),
                        "headers": {name: value.decode() for name, value in message.headers()},
                        "body": message.value().decode(),
                    }
                )
            elif message.error().code() == KafkaError._PARTITION_EOF:
                unfinished.discard(message.partition())
            else:
                raise RuntimeError(message.error())
        consumer.close()
        return records

    def call(self, method: str, arguments: list[object]) -> dict[str, str]:
        return {"result": json.dumps(getattr(self, method)(*arguments))}


if __name__ == "__main__":
    serve(Cluster().call)
