package io.heraldmq.protocols;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What another node of the cluster has said about the client whose bytes it passes on.
 *
 * @param routed whether that node spreads the connection over the shards of its queues
 */
public record Relayed(
    String address, boolean overTls, List<X509Certificate> certificates, boolean routed) {
  private static final AttributeKey<Relayed> KEY = AttributeKey.valueOf(Relayed.class, "client");

  /** Null if the client is at the socket's other end. */
  public static @Nullable Relayed of(Channel channel) {
    return channel.hasAttr(KEY) ? channel.attr(KEY).get() : null;
  }

  public void attachTo(Channel channel) {
    channel.attr(KEY).set(this);
  }
}
