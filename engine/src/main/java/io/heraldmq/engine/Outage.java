package io.heraldmq.engine;

import io.heraldmq.engine.config.BridgeRules;

/** A bridge that this broker is to dial, and that is down. Engine thread only. */
public final class Outage {
  final BridgeRules rules;
  final boolean duplex;
  final long sinceMillis;
  String address = "";
  String problem = "it has not connected yet";
  private final Links links;

  Outage(Links links, BridgeRules rules, boolean duplex, long sinceMillis) {
    this.links = links;
    this.rules = rules;
    this.duplex = duplex;
    this.sinceMillis = sinceMillis;
  }

  /** Says how the latest attempt ended. */
  public void explain(String triedAddress, String reason) {
    address = triedAddress;
    problem = reason;
  }

  public void end() {
    links.outages.remove(this);
  }
}
