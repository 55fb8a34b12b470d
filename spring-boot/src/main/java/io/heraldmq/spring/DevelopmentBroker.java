package io.heraldmq.spring;

import io.heraldmq.embedded.BrokerBuilder;
import io.heraldmq.embedded.EmbeddedBroker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;

/** Starts the broker of an application that names none, and never without saying so. */
final class DevelopmentBroker {
  private static final Logger LOG = LoggerFactory.getLogger(HeraldAutoConfiguration.class);

  /** Each shows that a real broker was meant. */
  private static final List<String> URLS_THAT_HERALD_DOES_NOT_READ =
      List.of("spring.activemq.broker-url", "spring.artemis.broker-url", "herald.broker-url");

  private DevelopmentBroker() {}

  static EmbeddedBroker start(
      HeraldProperties.Embedded settings, Environment environment, ResourceLoader resources)
      throws IOException {
    if (!settings.enabled()) {
      throw new IllegalStateException("Set herald.url, since herald.embedded.enabled is false");
    }
    for (String other : URLS_THAT_HERALD_DOES_NOT_READ) {
      if (environment.containsProperty(other)) {
        throw new IllegalStateException(
            "Herald does not read %s. Rename it to herald.url, or remove it to get an embedded broker."
                .formatted(other));
      }
    }
    String config = settings.config();
    if (config != null && (settings.dataDirectory() != null || !settings.connectors().isEmpty())) {
      throw new IllegalStateException(
          "With herald.embedded.config, the data directory and connectors go in that file");
    }
    EmbeddedBroker broker =
        config == null ? fromProperties(settings) : fromXml(resources.getResource(config));
    if (broker.isDurable()) {
      LOG.info("herald.url is not set, so this application uses a durable embedded broker");
    } else {
      LOG.warn(
          "herald.url is not set, so this application uses an embedded IN-MEMORY broker, whose"
              + " messages are lost when it stops. In production set herald.url, and"
              + " herald.embedded.enabled=false to make a missing URL an error.");
    }
    return broker;
  }

  private static EmbeddedBroker fromProperties(HeraldProperties.Embedded settings) {
    String directory = settings.dataDirectory();
    if (directory != null && directory.isBlank()) {
      throw new IllegalStateException("herald.embedded.data-directory is empty");
    }
    BrokerBuilder builder =
        directory == null ? EmbeddedBroker.inMemory() : EmbeddedBroker.durable(Path.of(directory));
    settings.connectors().forEach(builder::connector);
    return builder.start();
  }

  private static EmbeddedBroker fromXml(Resource config) throws IOException {
    if (config.isFile()) {
      return EmbeddedBroker.startFromXml(config.getFile().toPath());
    }
    try (InputStream xml = config.getInputStream()) {
      return EmbeddedBroker.startFromXml(xml);
    }
  }
}
