package io.heraldmq.client;

import io.heraldmq.message.Destination.Kind;
import jakarta.jms.Topic;
import javax.naming.Reference;
import javax.naming.Referenceable;

/** A topic, for code that has no session to ask for one. */
public final class HeraldTopic extends NamedDestination implements Topic, Referenceable {
  private static final long serialVersionUID = 1;

  /**
   * Names a topic.
   *
   * @param name may list several or hold wildcards, and may end in options such as {@code
   *     ?consumer.retroactive=true}
   */
  public HeraldTopic(String name) {
    super(Kind.TOPIC, name);
  }

  @Override
  public String getTopicName() {
    return wire().name();
  }

  @Override
  public Reference getReference() {
    return HeraldContextFactory.reference(this, "name", nameWithOptions());
  }
}
