package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.Refusal;
import io.heraldmq.openwire.Failure;
import org.jspecify.annotations.Nullable;

/** Names the exception that the stock client is to throw for a refusal. */
public final class Failures {
  // The 6.x client renames these to jakarta.jms, whereas 5.16 knows no other.
  private static final String JMS = "javax.jms.";

  private static final int XA_RBROLLBACK = 100;
  private static final int XAER_NOTA = -4;
  private static final int XAER_PROTO = -6;

  private Failures() {}

  public static Failure of(Refusal refusal) {
    String text = refusal.getMessage();
    return switch (refusal.kind()) {
      case CLIENT_ID_IN_USE -> new Failure(JMS + "InvalidClientIDException", text);
      case INVALID_SELECTOR -> new Failure(JMS + "InvalidSelectorException", text);
      case INVALID_DESTINATION -> new Failure(JMS + "InvalidDestinationException", text);
      case NO_SUCH_DESTINATION ->
          new Failure("org.apache.activemq.DestinationDoesNotExistException", text);
      case INVALID_MESSAGE -> new Failure(JMS + "MessageFormatException", text);
      case IN_USE, OUT_OF_ORDER -> new Failure(JMS + "JMSException", text);
      case FORBIDDEN -> new Failure("java.lang.SecurityException", text);
      case NO_SPACE -> new Failure(JMS + "ResourceAllocationException", text);
      case ROLLED_BACK -> new Failure(JMS + "TransactionRolledBackException", text);
      case XA_UNKNOWN -> xa(text, XAER_NOTA);
      case XA_OUT_OF_ORDER -> xa(text, XAER_PROTO);
      case XA_ROLLED_BACK -> xa(text, XA_RBROLLBACK);
    };
  }

  /** The end of the text is the only carrier of the code. */
  private static Failure xa(@Nullable String text, int code) {
    return new Failure("javax.transaction.xa.XAException", text + ". xaErrorCode:" + code);
  }
}
