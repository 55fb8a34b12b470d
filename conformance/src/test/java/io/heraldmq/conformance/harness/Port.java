package io.heraldmq.conformance.harness;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A loopback TCP port that stays one broker's own, even while that broker is down. Holding the UDP
 * port of the same number keeps other scenarios off it, in this JVM and in any other.
 */
final class Port implements AutoCloseable {
  static final InetAddress HOST = InetAddress.getLoopbackAddress();

  // Below the range from which the system gives ports to outgoing connections.
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  private static final int ATTEMPTS = 100;

  private final DatagramSocket claim;

  private Port(DatagramSocket claim) {
    this.claim = claim;
  }

  static Port reserve() {
    IOException lastRefusal = null;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int number = ThreadLocalRandom.current().nextInt(FIRST, END);
      try {
        return claim(number);
      } catch (IOException taken) {
        lastRefusal = taken;
      }
    }
    throw new IllegalStateException("Found no free port", lastRefusal);
  }

  int number() {
    return claim.getLocalPort();
  }

  boolean isListening() {
    try {
      new Socket(HOST, number()).close();
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  @Override
  public void close() {
    claim.close();
  }

  private static Port claim(int number) throws IOException {
    var claim = new DatagramSocket(number, HOST);
    try {
      new ServerSocket(number, 1, HOST).close();
      return new Port(claim);
    } catch (IOException taken) {
      claim.close();
      throw taken;
    }
  }
}
