package io.heraldmq.conformance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.util.Arrays;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.activemq.command.XATransactionId;

/** What scenarios with XA transactions share. */
public final class Branches {
  private Branches() {}

  public static Xid xid(String global) {
    var xid = new XATransactionId();
    xid.setFormatId(86);
    xid.setGlobalTransactionId(global.getBytes(UTF_8));
    xid.setBranchQualifier(new byte[] {0, -1, 7});
    return xid;
  }

  /** A session on a connection of its own, with URL options such as {@code jms.clientID=a}. */
  public static XASession xaSession(Broker broker, String... options) throws JMSException {
    String url = broker.url() + (options.length == 0 ? "" : "?" + String.join("&", options));
    return ((XAConnection) broker.connect(broker.library().xaFactory(url))).createXASession();
  }

  public static Xid[] inDoubt(XAResource resource) throws XAException {
    // Each client has its own class for them.
    return Arrays.stream(resource.recover(XAResource.TMSTARTRSCAN))
        .map(XATransactionId::new)
        .toArray(Xid[]::new);
  }
}
