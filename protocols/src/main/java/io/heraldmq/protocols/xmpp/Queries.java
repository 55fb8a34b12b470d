package io.heraldmq.protocols.xmpp;

import io.heraldmq.engine.Refusal;
import java.util.List;

/**
 * Answers what clients ask when they connect. Every domain is a chat service, and every name a
 * room.
 */
final class Queries {
  private Queries() {}

  static Element answer(Element iq) throws Refusal {
    if (iq.children().size() != 1) {
      return StanzaErrors.of(iq, "modify", "bad-request", "A request has exactly one child");
    }
    String subject = iq.children().get(0).namespace;
    Element result = iq.reply("result");
    boolean asks = "get".equals(iq.attribute("type"));
    if (subject.equals(asks ? Namespaces.PING : Namespaces.SESSION)) {
      return result;
    } else if (asks && (subject.equals(Namespaces.ROSTER) || subject.equals(Namespaces.ITEMS))) {
      return result.add(new Element("query", subject));
    } else if (asks && subject.equals(Namespaces.INFO)) {
      return result.add(describe(Jid.parse(iq.attribute("to"))));
    }
    return StanzaErrors.of(iq, "cancel", "service-unavailable", "The broker does not offer this");
  }

  private static Element describe(Jid whom) {
    var info = new Element("query", Namespaces.INFO);
    boolean isRoom = !whom.name().isEmpty();
    if (!isRoom) {
      info.add(new Element("identity").with("category", "server").with("type", "im"));
    }
    info.add(
        new Element("identity")
            .with("category", "conference")
            .with("type", "text")
            .with("name", isRoom ? whom.name() : "Herald"));
    for (String feature :
        List.of(Namespaces.INFO, Namespaces.ITEMS, Namespaces.PING, Namespaces.ROOMS)) {
      info.add(new Element("feature").with("var", feature));
    }
    return info;
  }
}
