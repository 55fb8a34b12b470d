package io.heraldmq.conformance.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.conformance.harness.Port;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.InvalidClassException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.management.AttributeNotFoundException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Zabbix, Datadog and scripts do over RMI. */
class RemoteJmxTest extends ToolScenarios {
  private static final String STRING = "java.lang.String";

  private final Port port = Port.reserveInARow(1).get(0);
  private MBeanServerConnection admin;

  @Override
  protected void configure() {
    configure(
        """
        <managementContext>
          <managementContext createConnector="true" connectorPort="%d"/>
        </managementContext>"""
            .formatted(port.number()));
  }

  @BeforeEach
  void logIn() {
    await(
        "the JMX port is open",
        () -> {
          try {
            admin = admin != null ? admin : connect(new String[] {"ada", "a"});
            return true;
          } catch (IOException notYet) {
            return false;
          }
        });
  }

  @AfterAll
  void freePort() {
    port.close();
  }

  @Test
  void everyAttributeOfEveryBeanHasItsDeclaredType() throws Exception {
    fill(name, 3, "");
    Connection connection = broker.connect(factory("c:1"));
    Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
    session.createProducer(queue);
    session.createProducer(null);
    session.createTemporaryQueue();
    session.createDurableSubscriber(session.createTopic(name), "s");
    var consumer = session.createConsumer(queue);
    for (int i = 0; i < 3; i++) {
      next(consumer);
    }

    Set<ObjectName> names = admin.queryNames(null, null);
    assertThat(names.stream().map(ObjectName::toString))
        .contains(
            brokerBean(),
            queueBean(name),
            brokerBean()
                + ",destinationType=Topic,destinationName=%s,endpoint=Consumer,clientId=c_1"
                    .formatted(name)
                + ",consumerId=Durable(c_1_s)",
            brokerBean()
                + ",connector=clientConnectors,connectorName=openwire"
                + ",connectionViewType=clientId,connectionName=c_1");
    for (ObjectName bean : names) {
      for (MBeanAttributeInfo attribute : admin.getMBeanInfo(bean).getAttributes()) {
        Object value = admin.getAttribute(bean, attribute.getName());
        switch (attribute.getType()) {
          case "long" -> assertThat(value).isInstanceOf(Long.class);
          case "int" -> assertThat(value).isInstanceOf(Integer.class);
          case "double" -> assertThat(value).isInstanceOf(Double.class);
          case "boolean" -> assertThat(value).isInstanceOf(Boolean.class);
          default ->
              assertThat(value == null || Class.forName(attribute.getType()).isInstance(value))
                  .isTrue();
        }
      }
    }
    var queueName = new ObjectName(queueBean(name));
    assertThat(admin.getAttribute(queueName, "QueueSize")).isEqualTo(3L);
    ObjectName reader = ((ObjectName[]) admin.getAttribute(queueName, "Subscriptions"))[0];
    assertThat(admin.getAttribute(reader, "MessageCountAwaitingAcknowledge")).isEqualTo(3);
  }

  @Test
  void anAdminOperatesAndIsNamed() throws Exception {
    call(admin, brokerBean(), "addQueue", name);
    var bean = new ObjectName(queueBean(name));
    Object[] arguments = {new HashMap<>(Map.of("n", 1)), "hello"};
    admin.invoke(bean, "sendTextMessage", arguments, new String[] {"java.util.Map", STRING});
    api.post(at("/messages"), "{`body`:{`type`:`bytes`,`text`:`abc`}}");
    var messages = (CompositeData[]) call(admin, queueBean(name), "browse");
    assertThat(messages[0].get("Text")).isEqualTo("hello");
    assertThat(messages[0].get("PropertiesText")).isEqualTo("{n=1}");
    assertThat(messages[1].get("BodyLength")).isEqualTo(3L);

    call(admin, queueBean(name), "pause");
    assertThat(admin.getAttribute(bean, "Paused")).isEqualTo(true);
    assertThat(latestChange().at("/details/userName").asString()).isEqualTo("ada");
  }

  @Test
  void aPlainUserOnlyReads() throws Exception {
    fill(name, 1, "");
    MBeanServerConnection user = connect(new String[] {"bob", "b"});
    assertThatThrownBy(() -> call(user, queueBean(name), "purge"))
        .isInstanceOf(SecurityException.class)
        .hasMessageContaining("admins");
    assertThat(user.getAttribute(new ObjectName(queueBean(name)), "QueueSize")).isEqualTo(1L);
    call(admin, queueBean(name), "purge");
  }

  @Test
  void nobodyGetsInWithoutALogin() {
    assertThatThrownBy(() -> connect(null)).isInstanceOf(SecurityException.class);
    assertThatThrownBy(() -> connect(new String[] {"ada", "b"}))
        .isInstanceOf(SecurityException.class);
  }

  @Test
  void aClassThatIsNotListedIsNotDeserialized() throws Exception {
    fill(name, 1, "");
    assertThatThrownBy(() -> connect(new HashMap<>()))
        .hasRootCauseInstanceOf(InvalidClassException.class);
    Object[] arguments = {new TreeMap<>(), "hello"};
    String[] signature = {"java.util.Map", STRING};
    var bean = new ObjectName(queueBean(name));
    assertThatThrownBy(() -> admin.invoke(bean, "sendTextMessage", arguments, signature))
        .hasStackTraceContaining("REJECTED");
    assertThat(sizeOf(name)).isEqualTo(1);
  }

  @Test
  void notEvenAnAdminReachesTheRestOfTheJvm() throws Exception {
    var runtime = new ObjectName("java.lang:type=Runtime");
    assertThatThrownBy(() -> admin.getAttribute(runtime, "InputArguments"))
        .isInstanceOf(AttributeNotFoundException.class);
    assertThatThrownBy(() -> admin.createMBean("javax.management.timer.Timer", runtime))
        .isInstanceOf(SecurityException.class);
    assertThatThrownBy(() -> admin.unregisterMBean(runtime)).isInstanceOf(SecurityException.class);
    assertThat(admin.queryNames(new ObjectName("com.sun.management:*"), null)).isEmpty();
  }

  private ActiveMQConnectionFactory factory(String clientId) {
    var factory = new ActiveMQConnectionFactory("ada", "a", broker.url());
    factory.setClientID(clientId);
    return factory;
  }

  @SuppressWarnings("BanJNDI") // It is how tools connect, and the registry is this test's own.
  private MBeanServerConnection connect(Object credentials) throws IOException {
    var url =
        new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port.number() + "/jmxrmi");
    Map<String, Object> settings = new HashMap<>();
    settings.put("jmx.remote.x.client.connection.check.period", 0L);
    if (credentials != null) {
      settings.put(JMXConnector.CREDENTIALS, credentials);
    }
    return JMXConnectorFactory.connect(url, settings).getMBeanServerConnection();
  }

  private static Object call(MBeanServerConnection as, String bean, String method, String... texts)
      throws Exception {
    String[] signature = Stream.of(texts).map(text -> STRING).toArray(String[]::new);
    return as.invoke(new ObjectName(bean), method, texts, signature);
  }
}
