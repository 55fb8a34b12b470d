package io.heraldmq.engine;

import static io.heraldmq.message.Sharing.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.StoreLimits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In UTF-8, two texts that differ in half a character would be one. */
class StoredNamesTest {
  private static final String WHOLE = "cat" + Character.toString(0x1F408);
  private static final String CUT = WHOLE.substring(0, WHOLE.length() - 1);

  @Test
  void aNameWithHalfACharacterIsRefused(@TempDir Path folder) throws Exception {
    try (var broker = new BareEngine(folder, StoreLimits.NONE)) {
      broker.client.addDestination(Destination.queue(WHOLE));
      broker.client.addConsumer(subscriber(1, WHOLE));

      assertThatThrownBy(() -> broker.client.addDestination(Destination.queue(CUT)))
          .hasMessageContaining("surrogate");
      assertThatThrownBy(() -> broker.client.addConsumer(subscriber(2, CUT)))
          .hasMessageContaining("surrogate");
    }
  }

  @Test
  void sendOnceIdsThatDifferInHalfACharacterAreNoRepeats(@TempDir Path folder) throws Exception {
    Destination orders = Destination.queue("orders");
    try (var broker = new BareEngine(folder, StoreLimits.NONE)) {
      for (String id : List.of(CUT, "cat\uD83E", CUT)) {
        byte[] properties = MessageProperties.encode(Map.of(SendOnce.PROPERTY, id));
        broker.send(broker.message(orders).properties(properties).build(), null);
      }
      broker.consume(orders, 10);

      assertThat(broker.received).hasSize(2);
    }
  }

  private static ConsumerDetails subscriber(int number, String name) {
    var id = new ConsumerId("test", 1, number);
    Destination topic = Destination.topic("news");
    return new ConsumerDetails(
        id, topic, null, "client", name, 1, 0, 0, false, false, false, false, NONE);
  }
}
