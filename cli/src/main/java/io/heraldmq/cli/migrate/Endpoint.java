package io.heraldmq.cli.migrate;

import io.heraldmq.client.CommandSocket;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A broker, and how to log in there. */
public record Endpoint(
    String url, @Nullable String user, @Nullable String password, @Nullable SSLContext tls) {
  /** The host and port, and never the password. */
  @Override
  public String toString() {
    return CommandSocket.placeOf(url);
  }
}
