package io.heraldmq.conformance.harness;

import java.net.URI;

/** Runs ActiveMQ Classic from an activemq.xml, by reflection since most builds lack its jars. */
public final class StartClassic {
  private StartClassic() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Object broker =
        Class.forName("org.apache.activemq.broker.BrokerFactory")
            .getMethod("createBroker", URI.class, boolean.class)
            .invoke(null, URI.create("xbean:file:" + args[0]), true);
    broker.getClass().getMethod("waitUntilStopped").invoke(broker);
  }
}
