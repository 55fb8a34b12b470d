package io.heraldmq.protocols.amqp;

import io.heraldmq.engine.Refusal;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transactions.TransactionErrors;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Restates refusals as AMQP's error conditions. */
final class Errors {
  // Short enough for the smallest frame that a client may ask for.
  private static final int MOST_CHARACTERS = 300;

  private Errors() {}

  static ErrorCondition of(Symbol condition, @Nullable String reason) {
    String text = String.valueOf(reason);
    return new ErrorCondition(
        condition, text.substring(0, Math.min(text.length(), MOST_CHARACTERS)));
  }

  static ErrorCondition of(Refusal refusal) {
    Symbol condition =
        switch (refusal.kind()) {
          case CLIENT_ID_IN_USE, INVALID_SELECTOR, INVALID_MESSAGE -> AmqpError.INVALID_FIELD;
          case INVALID_DESTINATION, NO_SUCH_DESTINATION -> AmqpError.NOT_FOUND;
          case IN_USE -> AmqpError.RESOURCE_LOCKED;
          case FORBIDDEN -> AmqpError.UNAUTHORIZED_ACCESS;
          case NO_SPACE -> AmqpError.RESOURCE_LIMIT_EXCEEDED;
          case ROLLED_BACK, XA_ROLLED_BACK -> TransactionErrors.TRANSACTION_ROLLBACK;
          case OUT_OF_ORDER, XA_UNKNOWN, XA_OUT_OF_ORDER -> AmqpError.ILLEGAL_STATE;
        };
    ErrorCondition error = of(condition, refusal.getMessage());
    if (refusal.kind() != Refusal.Kind.CLIENT_ID_IN_USE) {
      return error;
    }
    Map<Symbol, Object> field =
        Map.of(Symbol.valueOf("invalid-field"), Symbol.valueOf("container-id"));
    return new ErrorCondition(condition, error.getDescription(), field);
  }
}
