package io.heraldmq.conformance.field;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Run it at full size, in 512 MB, with {@code -Dcrowd=10000}. */
@Tag("classic-fails")
class CrowdTest extends OwnBrokerScenarios {
  private static final int SIZE = Integer.getInteger("crowd", 1_000);

  @Test
  void asManyConnectionsAsQueuesFitInLittleHeapOnAFewThreads() throws Exception {
    broker.inOwnJvm("-Xmx%dk".formatted(SIZE * 524_288L / 10_000)).start();
    List<MessageConsumer> consumers = new ArrayList<>();
    for (int i = 0; i < SIZE; i++) {
      Session session = session("jms.alwaysSessionAsync=false");
      var own = new ActiveMQQueue(name + "." + i);
      consumers.add(session.createConsumer(own));
      session.createProducer(own).send(session.createTextMessage("for " + i));
    }

    for (int i = 0; i < SIZE; i++) {
      expect(consumers.get(i), "for " + i);
    }
    Path threads = Path.of("/proc", Long.toString(broker.pid()), "task");
    assumeTrue(Files.isDirectory(threads), "Only Linux lists a process's threads");
    try (Stream<Path> each = Files.list(threads)) {
      long count = each.count();
      assertTrue(count < 100, "The broker has " + count + " threads");
    }
  }
}
