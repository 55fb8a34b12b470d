package io.heraldmq.engine;

import io.heraldmq.engine.view.Diagnosis;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the consumers of a queue that hold its messages, or do not ask for them. */
final class ConsumerCauses {
  private final Dispatcher queue;
  private final long nowMillis;
  private final Causes causes;
  private final Map<Client, Boolean> silent = new HashMap<>();

  ConsumerCauses(Dispatcher queue, long nowMillis, Causes causes) {
    this.queue = queue;
    this.nowMillis = nowMillis;
    this.causes = causes;
  }

  void check(List<Attachment> readers) {
    readers.forEach(reader -> check(reader.consumer));
  }

  private void check(Consumer consumer) {
    checkGivenUp(consumer);
    List<Delivery> open =
        consumer.inFlight.open().stream().filter(delivery -> delivery.transaction == null).toList();
    List<Delivery> held = open.stream().filter(delivery -> delivery.source.equals(queue)).toList();
    boolean passedOver =
        consumer.freeWindow() == 0
            && !consumer.isPulling()
            && queue.backlog.waitingCount() > 0
            && !queue.isPaused();
    if (!held.isEmpty()) {
      checkHolder(consumer, held);
    } else if (passedOver && !open.isEmpty()) {
      // It reads several queues, and another has filled its prefetch.
      checkHolder(consumer, open);
    } else if ((consumer.prefetch() == 0 || consumer.usesCredit())
        && passedOver
        && nowMillis - consumer.acknowledgements.heardMillis() >= Why.PATIENCE_MILLIS) {
      causes.add(
          Diagnosis.Kind.NOT_PULLING,
          "A consumer takes messages only when it asks, and it is not asking.",
          "Check that the application has started its connection and is calling receive().",
          "The consumer of %s has no prefetch or credit, and has had %s"
              .formatted(
                  Words.client(consumer.client),
                  Words.count(consumer.deliveredCount(), "message")));
    }
  }

  private void checkGivenUp(Consumer consumer) {
    long count = consumer.keptCount(queue);
    if (count > 0) {
      causes.add(
          Diagnosis.Kind.GIVEN_UP,
          "A consumer has given up on dead letters, which are kept back while it stays open.",
          "Mend what makes it fail, and close its connection. The messages then wait again.",
          "The consumer of %s has given up on %s"
              .formatted(Words.client(consumer.client), Words.count(count, "message")));
    }
  }

  private void checkHolder(Consumer consumer, List<Delivery> held) {
    long heldMillis = nowMillis - held.get(0).timeMillis();
    if (heldMillis < Why.PATIENCE_MILLIS) {
      return;
    }
    long quietMillis = nowMillis - consumer.acknowledgements.heardMillis();
    String evidence =
        "The consumer of %s holds %s, the oldest (%s) for %s. Its prefetch is %d."
            .formatted(
                Words.client(consumer.client),
                Words.count(held.size(), "unacknowledged message"),
                held.get(0).messageId
                    + (held.get(0).source.equals(queue) ? "" : ", of " + held.get(0).source.name),
                Words.duration(heldMillis),
                consumer.prefetch());
    if (quietMillis < Why.PATIENCE_MILLIS) {
      causes.add(
          Diagnosis.Kind.SLOW_CONSUMER,
          "A consumer is working, but messages wait a long time in its hands.",
          "Add consumers, and lower the prefetch so that one does not hold what others could take.",
          evidence);
    } else if (!consumer.client.peer().isWritable() && !held.get(held.size() - 1).wasSent()) {
      causes.add(
          Diagnosis.Kind.NOT_READING,
          "A consumer's connection has stopped reading from its socket.",
          "Look for a frozen process or a broken network. Closing the connection returns its messages.",
          evidence);
    } else if (isSilent(consumer.client)) {
      // No protocol tells the broker of start(), so silence is all that there is to go by.
      causes.add(
          Diagnosis.Kind.NOT_STARTED,
          "A consumer holds messages and has never acknowledged one. Its connection may never have been started.",
          "Check that the application calls Connection.start(), and then receives and acknowledges. If it does, it is stuck on its first message.",
          evidence);
    } else {
      causes.add(
          Diagnosis.Kind.UNACKNOWLEDGED,
          "A consumer holds messages and has stopped acknowledging.",
          "Take a thread dump of the application, and check that it acknowledges or commits. Closing its connection returns the messages.",
          evidence + " It has been silent for " + Words.duration(quietMillis) + ".");
    }
  }

  private boolean isSilent(Client client) {
    return silent.computeIfAbsent(
        client,
        key ->
            client.consumers().stream()
                .noneMatch(each -> !each.isBuiltInWatcher() && each.acknowledgements.wasHeard()));
  }
}
