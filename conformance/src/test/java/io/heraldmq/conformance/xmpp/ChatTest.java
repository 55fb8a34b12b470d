package io.heraldmq.conformance.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import io.heraldmq.conformance.security.Certificates;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.X509TrustManager;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.jivesoftware.smack.ConnectionConfiguration.SecurityMode;
import org.jivesoftware.smack.StanzaCollector;
import org.jivesoftware.smack.XMPPException.XMPPErrorException;
import org.jivesoftware.smack.filter.MessageTypeFilter;
import org.jivesoftware.smack.filter.MessageWithBodiesFilter;
import org.jivesoftware.smack.packet.Message;
import org.jivesoftware.smack.packet.StanzaError.Condition;
import org.jivesoftware.smack.sasl.SASLErrorException;
import org.jivesoftware.smack.tcp.XMPPTCPConnection;
import org.jivesoftware.smack.tcp.XMPPTCPConnectionConfiguration;
import org.jivesoftware.smackx.muc.MultiUserChat;
import org.jivesoftware.smackx.muc.MultiUserChatManager;
import org.jivesoftware.smackx.ping.PingManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.jxmpp.jid.impl.JidCreate;
import org.jxmpp.jid.parts.Resourcepart;

/** An ordinary client, over STARTTLS, on a broker with users and grants. */
@Tag("classic-fails")
class ChatTest extends SharedBrokerScenarios {
  private final Certificates certificates = new Certificates(broker.home());
  private final List<XMPPTCPConnection> connections = new ArrayList<>();

  @Override
  protected void configure() {
    certificates.generate("broker");
    broker
        .alsoServe("xmpp")
        .children(
            """
            <sslContext><sslContext keyStore="%s" keyStorePassword="%s"/></sslContext>
            <plugins>
              <simpleAuthenticationPlugin><users>
                <authenticationUser username="ann" password="ann-pw" groups="staff"/>
                <authenticationUser username="bob" password="bob-pw" groups="staff"/>
              </users></simpleAuthenticationPlugin>
              <authorizationPlugin><map><authorizationMap><authorizationEntries>
                <authorizationEntry topic="*" read="staff" write="staff" admin="staff"/>
                <authorizationEntry topic="news.*" read="staff" admin="staff"/>
                <authorizationEntry topic="ActiveMQ.Advisory.>" read="staff" write="staff" admin="staff"/>
              </authorizationEntries></authorizationMap></map></authorizationPlugin>
            </plugins>"""
                .formatted(certificates.file("broker"), Certificates.PASSWORD));
  }

  @AfterEach
  void disconnect() {
    connections.forEach(XMPPTCPConnection::disconnect);
    connections.clear();
  }

  @Test
  void whatIsSaidInARoomReachesItsOccupantsAndItsTopic() throws Exception {
    MessageConsumer subscriber = jms().createConsumer(topic);
    XMPPTCPConnection ann = logIn("ann");
    XMPPTCPConnection bob = logIn("bob");
    assertTrue(ann.isSecureConnection());
    List<StanzaCollector> ears = List.of(listen(ann), listen(bob));
    join(bob, name, "Bob");

    String text = "<b>grüße</b> & 日本 😀 '\"\n";
    join(ann, name, "Ann 'A'").sendMessage(text);

    for (StanzaCollector ear : ears) {
      Message heard = hear(ear);
      assertEquals(text, heard.getBody());
      assertEquals(name + "@localhost/Ann 'A'", heard.getFrom().toString());
    }
    var published = expect(subscriber, text);
    assertEquals("ann@localhost/desk", published.getStringProperty("XMPPFrom"));
    assertEquals("groupchat", published.getJMSType());
  }

  @Test
  void aRoomShowsEveryKindOfMessageOnItsTopicAsText() throws Exception {
    XMPPTCPConnection ann = logIn("ann");
    StanzaCollector ear = listen(ann);
    join(ann, name, "Ann");
    Session session = jms();
    TextMessage markup = session.createTextMessage("</body></message>\0");
    markup.setStringProperty("XMPPNick", "'><x>");
    BytesMessage utf8 = session.createBytesMessage();
    utf8.writeBytes("grüße".getBytes(UTF_8));
    BytesMessage binary = session.createBytesMessage();
    binary.writeByte((byte) 0xFF);
    MapMessage map = session.createMapMessage();
    map.setInt("n", 1);
    for (var message : List.of(markup, utf8, binary, map)) {
      session.createProducer(topic).send(message);
    }

    Message first = hear(ear);
    assertEquals("</body></message>\uFFFD", first.getBody());
    assertEquals("'><x>", first.getFrom().getResourceOrThrow().toString());
    for (String body :
        List.of(
            "grüße",
            "[1 bytes that are not text]",
            "{\"map\":{\"entry\":{\"string\":\"n\",\"int\":1}}}")) {
      assertEquals(body, hear(ear).getBody());
    }
  }

  @Test
  void joiningAndLeavingStartAndStopAConsumer() throws Exception {
    Session session = jms();
    MessageConsumer watcher =
        session.createConsumer(session.createTopic("ActiveMQ.Advisory.Consumer.Topic." + name));
    MultiUserChat room = join(logIn("ann"), name, "Ann");
    assertEquals(1, next(watcher).getIntProperty("consumerCount"));

    room.leave();
    assertEquals(0, next(watcher).getIntProperty("consumerCount"));
  }

  @Test
  void aMessageToAUserGoesThroughTheTopicOfThatNameAndCanBeAnswered() throws Exception {
    XMPPTCPConnection ann = logIn("ann");
    XMPPTCPConnection bob = logIn("bob");
    StanzaCollector annHears = listen(ann);
    StanzaCollector bobHears = listen(bob);
    Session session = jms();
    MessageConsumer service = session.createConsumer(topic);

    say(ann, "bob@localhost", "hello");
    Message direct = hear(bobHears);
    assertEquals("hello", direct.getBody());
    assertEquals(ann.getUser(), direct.getFrom());

    say(ann, name + "@localhost", "question");
    send(session, next(service).getJMSReplyTo(), "answer");
    assertEquals("answer", hear(annHears).getBody());
  }

  @Test
  void grantsDecideWhoJoinsAndWhoSpeaks() throws Exception {
    XMPPTCPConnection ann = logIn("ann");
    var refused = assertThrows(XMPPErrorException.class, () -> join(ann, "secret.plans", "Ann"));
    assertEquals(Condition.forbidden, refused.getStanzaError().getCondition());

    StanzaCollector errors = ann.createStanzaCollector(MessageTypeFilter.ERROR);
    join(ann, "news.today", "Ann").sendMessage("read only");
    assertEquals(Condition.forbidden, hear(errors).getError().getCondition());
  }

  @Test
  void aPrivateMessageToAnOccupantIsRefusedAndNotShownToTheRoom() throws Exception {
    MessageConsumer subscriber = jms().createConsumer(topic);
    XMPPTCPConnection ann = logIn("ann");
    StanzaCollector errors = ann.createStanzaCollector(MessageTypeFilter.ERROR);
    MultiUserChat room = join(ann, name, "Ann");

    say(ann, name + "@localhost/Bob", "between us");
    assertEquals(Condition.not_acceptable, hear(errors).getError().getCondition());
    room.sendMessage("for all");
    expect(subscriber, "for all");
  }

  @Test
  void aWrongPasswordAndNoPasswordAreRefused() throws Exception {
    assertThrows(
        SASLErrorException.class,
        () -> open(settings().setUsernameAndPassword("ann", "guess")).login());
    assertThrows(
        SASLErrorException.class,
        () -> open(settings().performSaslAnonymousAuthentication()).login());
  }

  @Test
  void beforeTlsNoLoginIsOfferedOrTaken() throws Exception {
    try (var client = new BareClient(broker.port("xmpp"))) {
      client.write(BareClient.STREAM);
      assertThat(client.readUntil("</stream:features>"))
          .contains("<required>")
          .doesNotContain("PLAIN");
      client.write(BareClient.plain("ann", "ann-pw"));
      assertThat(client.readToEnd()).contains("<encryption-required>");
    }
  }

  @Test
  void aLoginSlippedInBehindStartTlsIsDiscarded() throws Exception {
    try (var client = new BareClient(broker.port("xmpp"))) {
      client.write(BareClient.STREAM);
      client.readUntil("</stream:features>");
      client.write(
          "<starttls xmlns='urn:ietf:params:xml:ns:xmpp-tls'/>"
              + BareClient.STREAM
              + BareClient.plain("ann", "ann-pw"));
      client.readUntil("</proceed>");
      client.startTls(certificates.anonymousContext());
      client.write(BareClient.STREAM + "</stream:stream>");
      assertThat(client.readToEnd()).contains("PLAIN").doesNotContain("success", "error");
    }
  }

  private XMPPTCPConnectionConfiguration.Builder settings() throws Exception {
    return XMPPTCPConnectionConfiguration.builder()
        .setXmppDomain("localhost")
        .setHostAddress(InetAddress.getLoopbackAddress())
        .setPort(broker.port("xmpp"))
        .setResource("desk")
        .setSecurityMode(SecurityMode.required)
        .setCustomX509TrustManager((X509TrustManager) certificates.trustInBroker()[0])
        // The certificate names an address, and an XMPP client looks for its domain.
        .setHostnameVerifier((host, session) -> true);
  }

  private XMPPTCPConnection open(XMPPTCPConnectionConfiguration.Builder settings) throws Exception {
    var connection = new XMPPTCPConnection(settings.build());
    connection.setReplyTimeout(PATIENCE_MILLIS);
    connections.add(connection);
    connection.connect();
    return connection;
  }

  /** The ping's answer shows that the broker has seen the first presence. */
  private XMPPTCPConnection logIn(String user) throws Exception {
    XMPPTCPConnection connection = open(settings().setUsernameAndPassword(user, user + "-pw"));
    connection.login();
    assertTrue(PingManager.getInstanceFor(connection).pingMyServer(false, PATIENCE_MILLIS));
    return connection;
  }

  private Session jms() throws JMSException {
    return session(broker.connect(new ActiveMQConnectionFactory("bob", "bob-pw", broker.url())));
  }

  private static MultiUserChat join(XMPPTCPConnection connection, String room, String nick)
      throws Exception {
    MultiUserChat chat =
        MultiUserChatManager.getInstanceFor(connection)
            .getMultiUserChat(JidCreate.entityBareFrom(room + "@localhost"));
    chat.join(Resourcepart.from(nick));
    return chat;
  }

  private static StanzaCollector listen(XMPPTCPConnection connection) {
    return connection.createStanzaCollector(MessageWithBodiesFilter.INSTANCE);
  }

  private static Message hear(StanzaCollector collector) throws InterruptedException {
    Message message = collector.nextResult(PATIENCE_MILLIS);
    assertNotNull(message, "No message came");
    return message;
  }

  private static void say(XMPPTCPConnection connection, String to, String body) throws Exception {
    connection.sendStanza(
        connection
            .getStanzaFactory()
            .buildMessageStanza()
            .to(to)
            .ofType(Message.Type.chat)
            .setBody(body)
            .build());
  }
}
