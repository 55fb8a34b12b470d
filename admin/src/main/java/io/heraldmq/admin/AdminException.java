package io.heraldmq.admin;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Refusal;

/** Why an operator's request was not carried out, in words for that operator. */
public final class AdminException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public enum Kind {
    INVALID,
    FORBIDDEN,
    NOT_FOUND,
    CONFLICT,
    NO_SPACE,
    /** No broker is serving, or it did not answer. A change may or may not have been made. */
    UNAVAILABLE
  }

  private final Kind kind;

  public AdminException(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  public static AdminException invalid(String message) {
    return new AdminException(Kind.INVALID, message);
  }

  static AdminException of(Refusal refusal) {
    Kind kind =
        switch (refusal.kind()) {
          case NO_SUCH_DESTINATION -> Kind.NOT_FOUND;
          case IN_USE -> Kind.CONFLICT;
          case NO_SPACE -> Kind.NO_SPACE;
          case FORBIDDEN -> Kind.FORBIDDEN;
          default -> Kind.INVALID;
        };
    return new AdminException(kind, requireNonNull(refusal.getMessage()));
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
