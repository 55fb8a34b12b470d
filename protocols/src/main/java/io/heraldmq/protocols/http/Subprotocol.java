package io.heraldmq.protocols.http;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a WebSocket can carry. */
public enum Subprotocol {
  STOMP("v12.stomp v11.stomp v10.stomp stomp"),
  MQTT("mqtt mqttv3.1"),
  AMQP("amqp");

  private final String namesBestFirst;

  Subprotocol(String namesBestFirst) {
    this.namesBestFirst = namesBestFirst;
  }

  Optional<String> bestOf(List<String> offered) {
    return Stream.of(namesBestFirst.split(" ")).filter(offered::contains).findFirst();
  }
}
