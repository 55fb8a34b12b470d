package io.heraldmq.protocols.http;

import java.io.IOException;

/** Answers the requests of one route. */
public interface Handler {
  /**
   * Runs on one of a few shared threads, so it may block for a moment but not for a long poll. It
   * may return first and answer later, from any thread.
   *
   * @throws HttpError to answer with that status; any other exception gives a 500
   */
  void handle(Exchange exchange) throws IOException;
}
