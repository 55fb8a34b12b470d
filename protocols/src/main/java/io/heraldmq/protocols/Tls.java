package io.heraldmq.protocols;

import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** How one connector speaks TLS. */
public record Tls(SSLContext context, SSLParameters parameters) {
  /**
   * Puts TLS under a protocol, whose own time limit for a greeting covers the handshake too.
   *
   * @param handshakes does the public-key work, which would hold up every message
   */
  public Listener.Protocol under(Listener.Protocol protocol, Executor handshakes) {
    return (channel, listenerUrl) -> {
      channel.pipeline().addLast(handlerFor(channel, listenerUrl, handshakes));
      protocol.setUp(channel, listenerUrl);
    };
  }

  /** The broker's end of a client's TLS. It has no time limit of its own. */
  public SslHandler handlerFor(Channel channel, String listenerUrl, Executor handshakes) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    engine.setSSLParameters(parameters);
    var handler = new SslHandler(engine, handshakes);
    handler.setHandshakeTimeoutMillis(0);
    String peer = Listener.peerOf(channel);
    handler.handshakeFuture().addListener(done -> report(peer, listenerUrl, done.cause()));
    return handler;
  }

  public static boolean isOn(Channel channel) {
    Relayed relayed = Relayed.of(channel);
    return relayed != null ? relayed.overTls() : channel.pipeline().get(SslHandler.class) != null;
  }

  /** The client's verified chain, or nothing. */
  public static List<X509Certificate> certificatesOf(Channel channel) {
    Relayed relayed = Relayed.of(channel);
    if (relayed != null) {
      return relayed.certificates();
    }
    SslHandler handler = channel.pipeline().get(SslHandler.class);
    if (handler == null) {
      return List.of();
    }
    try {
      return Arrays.stream(handler.engine().getSession().getPeerCertificates())
          .map(X509Certificate.class::cast)
          .toList();
    } catch (SSLPeerUnverifiedException showedNone) {
      return List.of();
    }
  }

  /** A socket that merely closes is most likely a health check, and not worth a log line. */
  private static void report(String peer, String listenerUrl, @Nullable Throwable failure) {
    if (failure instanceof SSLException) {
      // Netty's own text may quote the bytes, and with them a password.
      String reason =
          failure instanceof NotSslRecordException
              ? "the client does not speak TLS"
              : failure.getMessage();
      LoggerFactory.getLogger(Tls.class)
          .warn("The TLS handshake with {} on {} failed: {}", peer, listenerUrl, reason);
    }
  }
}
