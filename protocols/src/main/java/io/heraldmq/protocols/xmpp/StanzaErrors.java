package io.heraldmq.protocols.xmpp;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Refusal;

/** The refusal of one stanza, after which the connection goes on. See RFC 6120, section 8.3. */
final class StanzaErrors {
  private StanzaErrors() {}

  static Element of(Element stanza, Refusal refusal) {
    String text = requireNonNull(refusal.getMessage());
    return switch (refusal.kind()) {
      case FORBIDDEN -> of(stanza, "auth", "forbidden", text);
      case NO_SPACE -> of(stanza, "wait", "resource-constraint", text);
      case INVALID_DESTINATION -> of(stanza, "modify", "jid-malformed", text);
      default -> of(stanza, "cancel", "not-acceptable", text);
    };
  }

  static Element of(Element stanza, String type, String condition, String text) {
    return stanza
        .reply("error")
        .add(
            new Element("error")
                .with("type", type)
                .add(new Element(condition, Namespaces.STANZA_ERRORS))
                .add(new Element("text", Namespaces.STANZA_ERRORS).add(text)));
  }
}
