package io.heraldmq.conformance.crossing;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;

import io.heraldmq.conformance.harness.Broker;
import java.net.InetAddress;
import org.jivesoftware.smack.ConnectionConfiguration.SecurityMode;
import org.jivesoftware.smack.StanzaCollector;
import org.jivesoftware.smack.filter.MessageWithBodiesFilter;
import org.jivesoftware.smack.packet.Message;
import org.jivesoftware.smack.tcp.XMPPTCPConnection;
import org.jivesoftware.smack.tcp.XMPPTCPConnectionConfiguration;
import org.jivesoftware.smackx.muc.MultiUserChat;
import org.jivesoftware.smackx.muc.MultiUserChatManager;
import org.jxmpp.jid.impl.JidCreate;
import org.jxmpp.jid.parts.Resourcepart;

/** Smack, in the topic's room. */
final class XmppSpeaker implements Speaker {
  private final XMPPTCPConnection connection;
  private final StanzaCollector heard;
  private final MultiUserChat room;

  XmppSpeaker(Broker broker, String topic) throws Exception {
    connection =
        new XMPPTCPConnection(
            XMPPTCPConnectionConfiguration.builder()
                .setXmppDomain("localhost")
                .setHostAddress(InetAddress.getLoopbackAddress())
                .setPort(broker.port("xmpp"))
                .setSecurityMode(SecurityMode.disabled)
                .setUsernameAndPassword("ann", "any")
                .build());
    connection.setReplyTimeout(PATIENCE_MILLIS);
    connection.connect().login();
    heard = connection.createStanzaCollector(MessageWithBodiesFilter.INSTANCE);
    room =
        MultiUserChatManager.getInstanceFor(connection)
            .getMultiUserChat(JidCreate.entityBareFrom(topic + "@localhost"));
    room.join(Resourcepart.from("Ann"));
  }

  @Override
  public void send(Letter letter) throws Exception {
    room.sendMessage(letter.body());
  }

  @Override
  public Letter receive() throws Exception {
    Message message = heard.nextResult(PATIENCE_MILLIS);
    return new Letter(false, message.getBody(), null);
  }

  @Override
  public void close() {
    connection.disconnect();
  }
}
