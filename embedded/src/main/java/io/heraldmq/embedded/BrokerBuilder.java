package io.heraldmq.embedded;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a broker that is yet to start. Their names, values and defaults are those of
 * {@code activemq.xml}, with its {@code ${...}} placeholders, and {@link #start} checks them as a
 * file's are checked.
 */
public final class BrokerBuilder {
  /** Null to keep nothing. */
  private final @Nullable Path directory;

  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<String> connectors = new ArrayList<>();
  private final List<DestinationPolicy> policies = new ArrayList<>();
  private final StringBuilder sections = new StringBuilder();
  private @Nullable String name;

  BrokerBuilder(@Nullable Path directory) {
    this.directory = directory;
  }

  /**
   * Names the broker, so that {@code vm://NAME} reaches it. Without a name, each broker gets a URL
   * of its own.
   *
   * @throws IllegalArgumentException unless it is made of letters, digits and {@code . _ -}
   */
  public BrokerBuilder name(String name) {
    if (!name.matches("[\\w.-]+")) {
      throw new IllegalArgumentException(
          "A broker's name is made of letters, digits and . _ -, unlike '" + name + "'");
    }
    this.name = name;
    return set("brokerName", name);
  }

  /** Sets whether there are advisories and events, as there are by default. */
  public BrokerBuilder advisorySupport(boolean enabled) {
    return set("advisorySupport", enabled);
  }

  /**
   * Also listens at a URI, such as {@code tcp://0.0.0.0:61616} or {@code stomp://127.0.0.1:0}. Port
   * 0 takes a free one, which {@link EmbeddedBroker#connectorUrls} then tells.
   */
  public BrokerBuilder connector(String uri) {
    connectors.add(Xml.element("transportConnector", Map.of("uri", uri), ""));
    return this;
  }

  /** Adds a policy. The most specific one for a destination applies whole. */
  public BrokerBuilder policy(DestinationPolicy policy) {
    policies.add(policy);
    return this;
  }

  /**
   * Sets an attribute of {@code <broker>}, as in {@code set("populateJMSXUserID", true)}.
   *
   * @throws IllegalArgumentException for {@code persistent} and {@code dataDirectory}, which {@link
   *     EmbeddedBroker#inMemory} or {@link EmbeddedBroker#durable} has settled
   */
  public BrokerBuilder set(String attribute, Object value) {
    if (attribute.equals("persistent") || attribute.equals("dataDirectory")) {
      throw new IllegalArgumentException(attribute + " is settled by inMemory() or durable(...)");
    }
    attributes.put(Xml.name(attribute), value.toString());
    return this;
  }

  /** Adds children of {@code <broker>}, such as {@code <plugins>} or {@code <systemUsage>}. */
  public BrokerBuilder xml(String elements) {
    sections.append(elements);
    return this;
  }

  /**
   * Starts a broker, and returns once clients can connect. It may be called again for another.
   *
   * @throws IllegalArgumentException if a setting is wrong; the message has each mistake
   * @throws IllegalStateException if its name, its store or a port is taken or cannot be used
   */
  public EmbeddedBroker start() {
    return EmbeddedBroker.start(
        name == null ? "herald-" + UUID.randomUUID() : name, Configs.ofCode(toXml(), directory));
  }

  private String toXml() {
    var children = new StringBuilder(sections);
    // The directory comes in as the placeholder's value, so that no character in it is special.
    String store =
        directory == null
            ? "<memoryPersistenceAdapter/>"
            : "<kahaDB directory='${activemq.data}'/>";
    children.append(Xml.nested(store, "persistenceAdapter"));
    if (!connectors.isEmpty()) {
      children.append(Xml.nested(String.join("", connectors), "transportConnectors"));
    }
    if (!policies.isEmpty()) {
      String entries = policies.stream().map(DestinationPolicy::toXml).collect(joining());
      children.append(Xml.nested(entries, "destinationPolicy", "policyMap", "policyEntries"));
    }
    return Xml.element("broker", attributes, children.toString());
  }
}
