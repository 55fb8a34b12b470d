package io.heraldmq.protocols.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.protocols.Admission;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Tls;
import io.netty.channel.Channel;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SASL mechanisms. None decides anything: each only gives the broker's login its credentials.
 */
final class Sasl {
  /** A condition of RFC 6120, section 6.5. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    Failure(String condition) {
      super(condition, null, false, false);
    }

    Element toElement() {
      return new Element("failure", Namespaces.SASL).add(new Element(requireNonNull(getMessage())));
    }
  }

  private final Channel channel;
  private boolean awaitsResponse;

  Sasl(Channel channel) {
    this.channel = channel;
  }

  Element offer() {
    var offer = new Element("mechanisms", Namespaces.SASL);
    mechanisms().forEach(name -> offer.add(new Element("mechanism").add(name)));
    return offer;
  }

  /** Null if the client has yet to answer an empty challenge. */
  Admission.@Nullable Request read(Element element, String domain) throws Failure {
    String data = element.text().strip();
    if (element.name.equals("response") && awaitsResponse) {
      return plain(data, domain);
    } else if (awaitsResponse || !element.name.equals("auth")) {
      throw new Failure(element.name.equals("abort") ? "aborted" : "malformed-request");
    }
    String mechanism = requireNonNullElse(element.attribute("mechanism"), "");
    if (!mechanisms().contains(mechanism)) {
      throw new Failure("invalid-mechanism");
    } else if (!mechanism.equals("PLAIN")) {
      return request(null, null);
    }
    awaitsResponse = data.isEmpty();
    return awaitsResponse ? null : plain(data, domain);
  }

  private List<String> mechanisms() {
    return Tls.certificatesOf(channel).isEmpty()
        ? List.of("PLAIN", "ANONYMOUS")
        : List.of("EXTERNAL", "PLAIN", "ANONYMOUS");
  }

  /** RFC 4616: whom to act as, the user and the password, with a NUL between them. */
  private static Admission.Request plain(String data, String domain) throws Failure {
    String[] parts;
    try {
      parts = new String(Base64.getDecoder().decode(data), UTF_8).split("\0", -1);
    } catch (IllegalArgumentException e) {
      throw new Failure("incorrect-encoding");
    }
    if (parts.length != 3 || parts[1].isEmpty() || parts[1].length() > Jid.LONGEST_PART) {
      throw new Failure("malformed-request");
    }
    if (!List.of("", parts[1], new Jid(parts[1], domain, "").toString()).contains(parts[0])) {
      throw new Failure("invalid-authzid");
    }
    return request(parts[1], parts[2]);
  }

  private static Admission.Request request(@Nullable String user, @Nullable String password) {
    return new Admission.Request(Gateway.newConnectionId(), null, false, user, password);
  }
}
