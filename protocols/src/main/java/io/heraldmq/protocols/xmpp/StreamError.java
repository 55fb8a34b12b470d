package io.heraldmq.protocols.xmpp;

import static java.util.Objects.requireNonNull;

/** Why a connection cannot go on, as one of the conditions of RFC 6120, section 4.9.3. */
final class StreamError extends Exception {
  private static final long serialVersionUID = 1;

  private final String condition;

  StreamError(String condition, String text) {
    super(text, null, false, false);
    this.condition = condition;
  }

  Element toElement() {
    return new Element("stream:error")
        .add(new Element(condition, Namespaces.STREAM_ERRORS))
        .add(new Element("text", Namespaces.STREAM_ERRORS).add(requireNonNull(getMessage())));
  }
}
