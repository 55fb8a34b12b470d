package io.heraldmq.protocols.mqtt;

import io.heraldmq.engine.Session;
import java.nio.ByteBuffer;

/**
 * What a subscription asks for.
 *
 * @param text as the client wrote it, with any {@code $share/GROUP/}
 * @param identifier 0 for none
 */
record Filter(String text, int qos, boolean noLocal, boolean retainAsPublished, int identifier) {
  static final String NAME_PREFIX = "mqtt:";

  private static final String SHARE = "$share/";
  private static final int LONGEST = 1_000;

  static Filter read(String name, byte[] note) {
    ByteBuffer in = ByteBuffer.wrap(note);
    return new Filter(
        name.substring(NAME_PREFIX.length()), in.get(), in.get() != 0, in.get() != 0, in.getInt());
  }

  byte[] toNote() {
    return new Fields()
        .oneByte(qos)
        .oneByte(noLocal ? 1 : 0)
        .oneByte(retainAsPublished ? 1 : 0)
        .fourBytes(identifier)
        .toBytes();
  }

  /** Of its note in the session, and of its durable subscription. */
  String name() {
    return NAME_PREFIX + text;
  }

  boolean isShared() {
    return text.startsWith(SHARE);
  }

  boolean isValid() {
    if (isShared()) {
      int end = text.indexOf('/', SHARE.length());
      if (end <= SHARE.length() || Names.hasWildcard(text.substring(0, end))) {
        return false;
      }
    }
    return text.length() <= LONGEST && Names.isValidFilter(topics());
  }

  String topics() {
    return isShared() ? text.substring(text.indexOf('/', SHARE.length()) + 1) : text;
  }

  /** A shared one is always durable, so that members with and without sessions are one group. */
  Session.Claim claim(boolean lasting) {
    if (isShared()) {
      return Session.Claim.SHARED_SUBSCRIPTION;
    }
    return lasting && qos > 0 ? Session.Claim.SUBSCRIPTION : Session.Claim.NONE;
  }
}
