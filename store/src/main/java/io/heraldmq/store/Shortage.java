package io.heraldmq.store;

/** A limit that has been reached, named as the operator knows it. */
public record Shortage(String limitName, long usedBytes, long limitBytes) {}
