package io.heraldmq.store.log;

import java.io.IOException;

/** The files no longer say for certain what was confirmed. The message is for an operator. */
public final class StoreDamagedException extends IOException {
  private static final long serialVersionUID = 1;

  public StoreDamagedException(String whatAndWhere) {
    super(
        whatAndWhere
            + " Going on could lose confirmed messages. Restore the data folder from a backup.");
  }
}
