package io.heraldmq.cli.migrate;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.openwire.Failure;

/** One thing cannot be done. The connections still work, so others may be. */
final class Refused extends Exception {
  private static final long serialVersionUID = 1;

  final boolean clientIdInUse;

  Refused(String reason) {
    super(reason);
    clientIdInUse = false;
  }

  Refused(Endpoint broker, Failure failure) {
    super(broker + " refused: " + requireNonNullElse(failure.message(), failure.className()));
    clientIdInUse = failure.className().endsWith("InvalidClientIDException");
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
