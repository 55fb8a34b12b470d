package io.heraldmq.client;

import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.KeepAliveInfo;
import io.heraldmq.openwire.MalformedFrameException;
import io.heraldmq.openwire.MessageDispatch;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A socket that carries OpenWire commands as they are, for Herald's own tools. It does the
 * handshake and the keep-alives and nothing else. One thread uses it.
 */
public final class CommandSocket implements AutoCloseable {
  // Messages may be large, so the rest of a prefetch waits in the broker.
  private static final int MOST_UNREAD_DISPATCHES = 4;

  private final Transport transport;
  private final Transport.Open open;
  private final Thread reader = new Thread(this::read, "herald-commands");
  private final Semaphore room = new Semaphore(MOST_UNREAD_DISPATCHES);

  /** An empty one marks the end. */
  private final BlockingQueue<Optional<Command>> arrived = new LinkedBlockingQueue<>();

  private volatile @Nullable JMSException failure;

  /**
   * @throws IllegalArgumentException if the URL is not that of one broker
   */
  public CommandSocket(String url, @Nullable SSLContext tls) throws IOException {
    transport = new Transport(addressOf(url));
    try {
      open = transport.open(tls);
    } catch (JMSException e) {
      throw new IOException(e.getMessage(), e);
    }
    reader.setDaemon(true);
    reader.start();
  }

  /**
   * The host and port of a URL.
   *
   * @throws IllegalArgumentException if the URL is not that of one broker
   */
  public static String placeOf(String url) {
    return addressOf(url).toString();
  }

  public boolean isHerald() {
    return open.isHerald();
  }

  public int mostFrameBytes() {
    return open.writer().mostFrameBytes();
  }

  /** If the socket has broken, {@link #poll} says so. */
  public void send(Command command) {
    open.writer().append(command);
    open.writer().flush();
  }

  /** Null if nothing came in time. */
  public @Nullable Command poll(long timeoutMillis) throws IOException {
    Optional<Command> next;
    try {
      next = arrived.poll(timeoutMillis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
    if (next == null) {
      return null;
    }
    if (next.isEmpty()) {
      arrived.add(next);
      throw new IOException(failure == null ? "The socket is closed" : failure.getMessage());
    }
    if (next.get() instanceof MessageDispatch) {
      room.release();
    }
    return next.get();
  }

  @Override
  public void close() {
    open.writer().close();
    reader.interrupt();
  }

  private void read() {
    try {
      while (true) {
        Command command = open.reader().poll(open.codec());
        if (command instanceof MessageDispatch) {
          room.acquire();
        }
        if (command == null) {
          open.reader().fill();
        } else if (!(command instanceof KeepAliveInfo)) {
          arrived.add(Optional.of(command));
        }
      }
    } catch (IOException | MalformedFrameException | InterruptedException e) {
      failure = transport.broken(e);
    } finally {
      open.writer().close();
      arrived.add(Optional.empty());
    }
  }

  private static Address addressOf(String url) {
    if (!url.matches("(?is)\\s*(tcp|nio|ssl|nio\\+ssl)://.*")) {
      throw new IllegalArgumentException("Name one broker, as tcp://HOST:PORT or ssl://HOST:PORT");
    }
    String[] halves = url.split("\\?", 2);
    var options = new Options(halves.length == 2 ? halves[1] : "");
    Address address = Address.of(halves[0], Address.Tuning.of(options));
    options.requireAllTaken();
    return address;
  }
}
