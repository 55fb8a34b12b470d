package io.heraldmq.protocols.amqp;

import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;

/** Input that breaks the protocol or a limit. It ends its connection. */
final class Offence extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String condition;

  Offence(Symbol condition, String reason) {
    super(reason, null, false, false);
    this.condition = condition.toString();
  }

  static Offence malformed(String reason) {
    return new Offence(AmqpError.DECODE_ERROR, reason);
  }

  static Offence overLimit(String reason) {
    return new Offence(AmqpError.RESOURCE_LIMIT_EXCEEDED, reason);
  }

  ErrorCondition toError() {
    return Errors.of(Symbol.valueOf(condition), getMessage());
  }
}
