package io.heraldmq.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code herald}.
 *
 * @param url the broker, with any of the client's options; null for an embedded one
 * @param user null for the URL's, or none
 * @param password that user's
 * @param trustedPackages those whose classes may be read from an object message
 * @param embedded the broker that runs when there is no URL
 */
@ConfigurationProperties("herald")
public record HeraldProperties(
    @Nullable String url,
    @Nullable String user,
    @Nullable String password,
    @DefaultValue List<String> trustedPackages,
    @DefaultValue Embedded embedded) {

  /**
   * The settings under {@code herald.embedded}.
   *
   * @param enabled if false, a missing URL stops the start
   * @param dataDirectory makes it durable; null keeps nothing
   * @param connectors the URIs at which other programs reach it
   * @param config the location of an {@code activemq.xml}, in place of the two before
   */
  public record Embedded(
      @DefaultValue("true") boolean enabled,
      @Nullable String dataDirectory,
      @DefaultValue List<String> connectors,
      @Nullable String config) {}

  /** Leaves out the URL and the login, which may hold a password. */
  @Override
  public String toString() {
    return "HeraldProperties[" + embedded + "]";
  }
}
