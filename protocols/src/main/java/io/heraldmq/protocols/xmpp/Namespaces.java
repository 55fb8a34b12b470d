package io.heraldmq.protocols.xmpp;

/** The XML namespaces of RFC 6120, RFC 6121 and the extensions that the broker knows. */
final class Namespaces {
  static final String STREAMS = "http://etherx.jabber.org/streams";
  static final String CLIENT = "jabber:client";
  static final String STREAM_ERRORS = "urn:ietf:params:xml:ns:xmpp-streams";
  static final String STANZA_ERRORS = "urn:ietf:params:xml:ns:xmpp-stanzas";
  static final String TLS = "urn:ietf:params:xml:ns:xmpp-tls";
  static final String SASL = "urn:ietf:params:xml:ns:xmpp-sasl";
  static final String BIND = "urn:ietf:params:xml:ns:xmpp-bind";
  static final String SESSION = "urn:ietf:params:xml:ns:xmpp-session";
  static final String ROSTER = "jabber:iq:roster";
  static final String PING = "urn:xmpp:ping";
  static final String INFO = "http://jabber.org/protocol/disco#info";
  static final String ITEMS = "http://jabber.org/protocol/disco#items";
  static final String ROOMS = "http://jabber.org/protocol/muc";
  static final String ROOM_USER = "http://jabber.org/protocol/muc#user";

  private Namespaces() {}
}
