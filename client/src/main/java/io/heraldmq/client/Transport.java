package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.MessageProperties;
import io.heraldmq.openwire.Codec;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.MalformedFrameException;
import io.heraldmq.openwire.Offer;
import io.heraldmq.openwire.WireFormatInfo;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** One socket to a broker, from its handshake to its end. */
final class Transport {
  final Address address;
  private final Socket socket = new Socket();

  /** A socket that has agreed on its format. */
  record Open(Codec codec, FrameReader reader, FrameWriter writer, boolean isHerald) {}

  Transport(Address address) {
    this.address = address;
  }

  /** {@link #close} ends the attempt from another thread. */
  Open open(@Nullable SSLContext tls) throws JMSException {
    try {
      Socket stream = address.connect(socket, tls);
      Offer ours = address.tuning().offer();
      Codec handshake = Codec.forHandshake();
      ByteBuf greeting = Unpooled.buffer();
      handshake.write(ours.toInfo(), greeting);
      greeting.readBytes(stream.getOutputStream(), greeting.readableBytes());
      var reader = new FrameReader(stream.getInputStream());
      Command first;
      while ((first = reader.poll(handshake)) == null) {
        reader.fill();
      }
      if (!(first instanceof WireFormatInfo theirs)) {
        throw new IOException("it did not start with an OpenWire handshake");
      }
      var codec = new Codec(ours.agreeWith(Offer.from(theirs)));
      socket.setSoTimeout((int) codec.agreement().maxInactivityMillis());
      return new Open(
          codec,
          reader,
          new FrameWriter(stream.getOutputStream(), codec, this::close),
          "Herald".equals(MessageProperties.get(theirs.properties(), "ProviderName")));
    } catch (IOException | MalformedFrameException e) {
      close();
      throw Errors.of("No broker is reachable at " + address + " (" + reason(e) + ")", e);
    }
  }

  JMSException broken(Throwable cause) {
    return Errors.of("The connection to " + address + " broke (" + reason(cause) + ")", cause);
  }

  /** Closes beneath any TLS, whose own close would wait behind a blocked write. */
  void close() {
    try {
      socket.close();
    } catch (IOException e) {
      Errors.log("The socket to " + address + " did not close cleanly", e);
    }
  }

  private static String reason(Throwable cause) {
    if (cause instanceof UnknownHostException) {
      return "unknown host";
    } else if (cause instanceof SocketTimeoutException) {
      return "it did not answer in time";
    }
    return requireNonNullElse(cause.getMessage(), cause.toString());
  }
}
