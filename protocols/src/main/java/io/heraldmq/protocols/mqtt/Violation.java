package io.heraldmq.protocols.mqtt;

/** What a client did that ends its connection. */
final class Violation extends Exception {
  private static final long serialVersionUID = 1;

  final Reason reason;

  Violation(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  static Violation ofProtocol(String message) {
    return new Violation(Reason.PROTOCOL_ERROR, message);
  }
}
