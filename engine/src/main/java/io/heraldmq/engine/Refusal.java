package io.heraldmq.engine;

/** Why a client's request was not carried out. The connection stays usable. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  public enum Kind {
    CLIENT_ID_IN_USE,
    INVALID_SELECTOR,
    INVALID_DESTINATION,
    NO_SUCH_DESTINATION,
    INVALID_MESSAGE,
    IN_USE,
    OUT_OF_ORDER,
    FORBIDDEN,
    NO_SPACE,
    ROLLED_BACK,
    XA_UNKNOWN,
    XA_OUT_OF_ORDER,
    XA_ROLLED_BACK
  }

  private final Kind kind;

  public Refusal(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
