package io.heraldmq.conformance.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback network path to the broker that a scenario can damage. */
public final class Relay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final List<Link> links = new CopyOnWriteArrayList<>();
  private volatile String trigger;

  public Relay(int brokerPort) throws IOException {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            join(listener.accept(), brokerPort);
          }
        });
  }

  public String url() {
    return "tcp://127.0.0.1:" + listener.getLocalPort();
  }

  /** Breaks the open connections. New ones work. */
  public void cut() throws IOException {
    for (Link link : links) {
      link.close();
    }
  }

  /** Breaks the open connections for their clients, without the broker noticing. */
  public void cutClientSide() throws IOException {
    for (Link link : links) {
      link.halfOpen = true;
      link.client.close();
    }
  }

  /** Loses all that the broker sends on the open connections. */
  public void loseReplies() {
    links.forEach(link -> link.losesReplies = true);
  }

  /** Loses all that clients send on the open connections. */
  public void loseRequests() {
    links.forEach(link -> link.losesRequests = true);
  }

  /**
   * On a later connection, loses all that its client sends once this text has passed either way.
   */
  public void loseRequestsOnceItSees(String text) {
    trigger = text;
  }

  public boolean isLosingRequests() {
    return links.stream().anyMatch(link -> link.losesRequests);
  }

  /** Stops reading from the broker on the open connections, as a suspended client does. */
  public void freeze() {
    links.forEach(link -> link.thawed = new CompletableFuture<>());
  }

  public void thaw() {
    links.forEach(link -> link.thawed.complete(null));
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    thaw();
  }

  private void join(Socket client, int brokerPort) throws IOException {
    try {
      var link = new Link(client, new Socket(LOOPBACK, brokerPort));
      link.trigger = trigger;
      links.add(link);
      inBackground(() -> link.carry(link.client, link.broker));
      inBackground(() -> link.carry(link.broker, link.client));
    } catch (IOException brokerIsDown) {
      client.close();
    }
  }

  private static void inBackground(SocketWork work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // Closing a socket is how this work ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private interface SocketWork {
    void run() throws IOException;
  }

  private static final class Link {
    final Socket client;
    final Socket broker;
    volatile boolean losesReplies;
    volatile boolean losesRequests;
    volatile boolean halfOpen;
    volatile String trigger;
    volatile CompletableFuture<?> thawed = CompletableFuture.completedFuture(null);

    Link(Socket client, Socket broker) throws IOException {
      this.client = client;
      this.broker = broker;
      client.setTcpNoDelay(true);
      broker.setTcpNoDelay(true);
    }

    void carry(Socket from, Socket to) throws IOException {
      byte[] buffer = new byte[16_384];
      try {
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
          if (from == broker) {
            thawed.join();
          }
          if (trigger != null && new String(buffer, 0, length, ISO_8859_1).contains(trigger)) {
            losesRequests = true;
          }
          if (!(from == client ? losesRequests : losesReplies)) {
            to.getOutputStream().write(buffer, 0, length);
          }
        }
      } finally {
        if (!halfOpen) {
          close();
        }
      }
    }

    void close() throws IOException {
      client.close();
      broker.close();
    }
  }
}
