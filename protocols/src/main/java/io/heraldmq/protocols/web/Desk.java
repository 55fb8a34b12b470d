package io.heraldmq.protocols.web;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.HttpError;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Where requests cross from the HTTP port's threads to the engine's. */
final class Desk {
  private static final long SWEEP_MILLIS = 500;

  final Senders senders;
  final Sessions sessions;
  private final EngineLoop loop;
  private boolean sweeping;

  Desk(Gateway gateway, Executor workers) {
    loop = gateway.loop();
    senders = new Senders(gateway);
    sessions = new Sessions(gateway, workers);
  }

  /** Runs the work on the engine thread, the only one that may use senders and sessions. */
  void submit(Exchange exchange, Client.Request work) {
    try {
      loop.execute(() -> perform(exchange, work));
    } catch (RejectedExecutionException stopped) {
      exchange.fail(new HttpError(503, "The broker has stopped"));
    }
  }

  private void perform(Exchange exchange, Client.Request work) {
    if (!sweeping) {
      sweeping = true;
      loop.repeat(senders::sweep, SWEEP_MILLIS);
      loop.repeat(sessions::sweep, SWEEP_MILLIS);
    }
    try {
      work.run();
    } catch (Refusal refusal) {
      exchange.fail(WebPeer.errorFor(refusal));
    }
  }
}
