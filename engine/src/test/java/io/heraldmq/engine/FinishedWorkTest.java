package io.heraldmq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.RecoveryPolicy;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TransactionId;
import io.heraldmq.store.StoreLimits;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a consumer or transaction is done with leaves the heap, or else counts against a quota. */
class FinishedWorkTest extends BareEngineScenarios {
  private static final Destination RESULTS = Destination.topic("results");

  private byte resultCount;

  @Test
  void aConsumerDoesNotKeepWhatItsCommittedTransactionSent() {
    fill(ORDERS, 2);
    broker.consume(ORDERS, 10);

    TransactionId transaction = broker.begin();
    broker.acknowledge(broker.received.get(0), Ack.Type.CONSUMED, transaction);
    var result = new WeakReference<>(sendResult(transaction));
    broker.commit(transaction);

    assertCollected(result);
  }

  @Test
  void anIdleConsumerDoesNotKeepTheBurstThatItHasAcknowledged() {
    fill(ORDERS, 100);
    broker.consume(ORDERS, 100);
    var delivery = new WeakReference<>(consumer().inFlight.get(0));

    broker.received.forEach(each -> broker.acknowledge(each, Ack.Type.CONSUMED, null));

    assertCollected(delivery);
  }

  @Test
  void deadLettersThatAConsumerGivesUpOnCountAsUnacknowledged() {
    Destination deadLetters = Destination.queue("ActiveMQ.DLQ");
    fill(deadLetters, 1_500);
    ConsumerId id = broker.consume(deadLetters, 10);
    Quota quota = broker.engine.core.unacknowledged;
    int room = 1_200;
    quota.add(Runtime.getRuntime().maxMemory() / 1_024 - room);

    for (int i = 0; i < broker.received.size(); i++) {
      broker.acknowledge(broker.received.get(i), Ack.Type.POISON, null);
    }
    assertThat(broker.received).hasSize(room);

    broker.perform(() -> broker.client.removeConsumer(id, Client.ALL_SEEN));
    quota.add(room - 1);
    assertThat(quota.isSpent()).isFalse();
  }

  @Test
  void deadLettersThatWaitForDiskCountAsUnacknowledged() {
    for (int i = 0; i < 1_500; i++) {
      broker.send(broker.message(ORDERS).persistent(true).build(), null);
    }
    broker.consume(ORDERS, 10);
    Core core = broker.engine.core;
    int room = 1_200;
    core.unacknowledged.add(Runtime.getRuntime().maxMemory() / 1_024 - room);
    long wholeDisk = Long.MAX_VALUE / 2;
    core.store.claimDisk(wholeDisk);

    for (int i = 0; i < broker.received.size(); i++) {
      broker.acknowledge(broker.received.get(i), Ack.Type.POISON, null);
    }
    assertThat(broker.received).hasSize(room);

    core.store.claimDisk(-wholeDisk);
    for (int tick = 0; tick < 2; tick++) {
      broker.engine.tick();
      broker.settle();
    }
    assertThat(broker.received).hasSizeGreaterThan(room);
  }

  @Test
  void aTransactionKeepsNoMoreForARecoveryPolicyThanThatAsksFor(@TempDir Path folder)
      throws Exception {
    Policy lastOnly =
        Policy.builder().recovery(RecoveryPolicy.count(1)).alwaysRetroactive(true).build();
    broker.close();
    broker =
        new BareEngine(
            folder,
            new StoreLimits(1, Long.MAX_VALUE, Long.MAX_VALUE),
            EngineConfig.builder().policies(new Policies(List.of(), lastOnly)).build());
    TransactionId transaction = broker.begin();
    var outdated = new WeakReference<>(sendResult(transaction));
    byte[] last = sendResult(transaction);
    TransactionId other = broker.begin();
    sendResult(other);

    assertCollected(outdated);

    broker.commit(transaction);
    broker.consume(RESULTS, 10);
    assertThat(broker.received).singleElement().returns(last, BareEngine.Received::content);
  }

  /** To a topic with no subscriber, so that only the transaction has it. Returns its content. */
  private byte[] sendResult(TransactionId transaction) {
    byte[] content = new byte[1 << 20];
    content[0] = ++resultCount;
    broker.send(broker.message(RESULTS).content(content).build(), transaction);
    return content;
  }

  private void fill(Destination queue, int count) {
    for (int i = 0; i < count; i++) {
      broker.send(broker.message(queue).build(), null);
    }
  }

  private Consumer consumer() {
    return broker.client.consumers().iterator().next();
  }

  private static void assertCollected(WeakReference<?> reference) {
    for (int i = 0; i < 5 && reference.get() != null; i++) {
      System.gc();
    }
    assertThat(reference.get()).isNull();
  }
}
