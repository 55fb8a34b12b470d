package io.heraldmq.cli.migrate;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.MessagePull;
import java.io.IOException;

/** Sees what waits in a queue or subscription, and takes nothing. */
final class Look {
  /** ActiveMQ keeps in memory all that it shows. */
  static final int MOST_COUNTED = 10_000;

  private static final long QUIET_MILLIS = 500;

  private long count;
  private boolean ended;

  private Look() {}

  static boolean hasMessages(Wire source, Holder holder) throws IOException, Refused {
    var look = new Look();
    ConsumerId consumer = source.newConsumerId();
    // A subscription cannot be browsed, but a pull is answered at once.
    boolean browser = holder.durable() == null;
    source.consume(consumer, holder, browser, browser ? 1 : 0, look::see);
    if (!browser) {
      source.socket.send(new MessagePull(consumer, holder.destination(), -1));
    }
    source.awaitUntil(() -> look.ended || look.count > 0);
    source.stop(consumer);
    return look.count > 0;
  }

  /** There may be more than the broker shows. */
  static long count(Wire source, Holder holder) throws IOException, Refused {
    if (!hasMessages(source, holder)) {
      return 0;
    }
    var look = new Look();
    ConsumerId consumer = source.newConsumerId();
    source.consume(consumer, holder, holder.durable() == null, MOST_COUNTED, look::see);
    boolean coming = true;
    while (coming && !look.ended) {
      coming = source.pump(QUIET_MILLIS);
    }
    source.stop(consumer);
    return Math.max(1, look.count);
  }

  private void see(MessageDispatch dispatch) {
    if (dispatch.message() == null) {
      ended = true;
    } else {
      count++;
    }
  }
}
