package io.heraldmq.protocols.http;

import java.io.IOException;

/** Takes a body piece by piece. It may block, and the client waits meanwhile. */
public interface BodySink {
  void accept(byte[] piece) throws IOException;

  /** The body is whole, and the exchange wants its answer. */
  void end() throws IOException;
}
