package io.heraldmq.client;

import io.heraldmq.message.Destination.Kind;
import jakarta.jms.Queue;
import javax.naming.Reference;
import javax.naming.Referenceable;

/** A queue, for code that has no session to ask for one. */
public final class HeraldQueue extends NamedDestination implements Queue, Referenceable {
  private static final long serialVersionUID = 1;

  /**
   * Names a queue.
   *
   * @param name may list several or hold wildcards, and may end in options such as {@code
   *     ?consumer.prefetchSize=1}
   */
  public HeraldQueue(String name) {
    super(Kind.QUEUE, name);
  }

  @Override
  public String getQueueName() {
    return wire().name();
  }

  @Override
  public Reference getReference() {
    return HeraldContextFactory.reference(this, "name", nameWithOptions());
  }
}
