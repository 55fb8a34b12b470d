package io.heraldmq.protocols.auto;

import io.heraldmq.protocols.Dialect;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Listener;
import java.util.EnumMap;
import java.util.Map;

/** Serves whichever of its protocols a client begins to speak. */
public record AutoDialect(Map<Greeting, Dialect> choices) implements Dialect {
  @Override
  public Listener.Protocol serve(Gateway gateway) {
    Map<Greeting, Listener.Protocol> protocols = new EnumMap<>(Greeting.class);
    choices.forEach((greeting, dialect) -> protocols.put(greeting, dialect.serve(gateway)));
    return (channel, url) -> channel.pipeline().addLast(new Detector(channel, url, protocols));
  }
}
