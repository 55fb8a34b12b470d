package io.heraldmq.conformance.harness;

/** How a command ended, and what it printed on both streams. */
public record Exit(int status, String output) {}
