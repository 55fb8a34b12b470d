package io.heraldmq.engine.advisory;

/** The broker, as its advisories name it. */
public record Origin(String brokerId, String brokerName, String brokerUrl) {}
