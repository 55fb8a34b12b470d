package io.heraldmq.benchmarks;

import java.util.Set;

/** The catalogue. */
enum Workload {
  DURABLE_1(Flows::durableOne, "1 persistent producer, 1 consumer; latency of a send"),
  DURABLE_16(Flows::durableMany, "16 persistent producers, 4 consumers; latency of a send"),
  DURABLE_TX(Flows::transacted, "100 messages a commit on both sides; latency of a batch"),
  DURABLE_ASYNC(Flows::pipelined, "persistent sends with AsyncCallback, 1,000 in flight"),
  TRANSIENT(Flows::nonPersistent, "1 non-persistent producer, 1 queue consumer"),
  FANOUT(Flows::fanout, "1 non-persistent publisher, 10 subscribers; counts deliveries"),
  VIRTUAL_TOPIC(Flows::virtualTopic, "1 persistent publisher, 5 queues; counts deliveries"),
  BRIDGE(Flows::bridged, "durable-tx with a network bridge between producer and consumer"),
  REPLICATED(Clusters::replicated, "durable-async on three Herald nodes, or on a peer alone"),
  GROUPS_1(trial -> Clusters.sharded(trial, 1), "one queue in one group on three nodes"),
  GROUPS_2(trial -> Clusters.sharded(trial, 2), "one queue in two shards on six nodes"),
  GROUPS_3(trial -> Clusters.sharded(trial, 3), "one queue in three shards on nine nodes"),
  REQUEST_REPLY(RequestReply::run, "non-persistent round trips through a temporary queue"),
  PACED(Flows::paced, "8 persistent producers at --rate; latency from due time to receipt"),
  RAW_TRANSIENT(RawFlow::nonPersistent, "ready-made frames on 4 queues, non-persistent"),
  RAW_DURABLE(RawFlow::persistent, "ready-made frames on 4 queues, persistent and confirmed"),
  MQTT(MqttFlow::atMostOnce, "MQTT at QoS 0 on 4 topics"),
  MQTT_DURABLE(MqttFlow::atLeastOnce, "MQTT at QoS 1 on 4 topics, to persistent sessions"),
  STOMP(StompFlow::nonPersistent, "STOMP on 4 queues, non-persistent, with ack:auto"),
  STOMP_DURABLE(StompFlow::persistent, "STOMP on 4 queues, with a receipt and an ACK for each"),
  AMQP(AmqpFlow::nonPersistent, "Qpid JMS on 4 queues, non-persistent"),
  AMQP_DURABLE(AmqpFlow::persistent, "Qpid JMS on 4 queues, persistent, with a CompletionListener"),
  BACKLOG(Backlog::run, "fill a queue with 256 B messages in a small heap, kill -9, drain"),
  SELECTOR_BACKLOG(SelectorBacklog::run, "100 matching messages behind many that do not match"),
  ADVISORIES(Advisories::run, "durable-tx with delivered and consumed advisories"),
  MONITORED(Monitoring::run, "transient with a scrape a second and an open console"),
  CONNECTIONS(Connections::run, "many idle connections"),
  STARTUP(Startup::run, "a start on an empty data folder"),
  CONFIRM_AFTER_SYNC(ConfirmAfterSync::run, "no send or commit is confirmed before a sync ends");

  interface Script {
    void run(Trial trial) throws Exception;
  }

  @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a static method.
  final Script script;

  final String meaning;

  Workload(Script script, String meaning) {
    this.script = script;
    this.meaning = meaning;
  }

  /** Artemis has no such advisories or bridges, and is set up for OpenWire only. */
  boolean appliesTo(String broker) {
    if (Set.of(GROUPS_1, GROUPS_2, GROUPS_3).contains(this)) {
      return broker.equals("herald");
    }
    if (this == MONITORED) {
      return broker.equals("herald");
    }
    return !broker.equals("artemis")
        || !Set.of(ADVISORIES, STOMP, STOMP_DURABLE, BRIDGE, MQTT, MQTT_DURABLE, AMQP, AMQP_DURABLE)
            .contains(this);
  }

  @Override
  public String toString() {
    return Options.label(this, '-');
  }
}
