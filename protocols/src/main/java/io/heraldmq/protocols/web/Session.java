package io.heraldmq.protocols.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The consumers of one REST or Ajax client. They have a prefetch only while a poll waits, so an
 * abandoned session keeps no message from others. A message is acknowledged once its response has
 * been written. Engine thread only.
 */
@SuppressWarnings("FutureReturnValueIgnored") // What fails here is an engine that has stopped.
final class Session extends WebPeer {
  private static final int MOST_LISTENERS = 100;
  private static final long MOST_BYTES = 1 << 20;

  private static final class Listener {
    final ConsumerDetails details;
    final String label;
    int writing;
    long lastTried;

    Listener(ConsumerDetails details, String label) {
      this.details = details;
      this.label = label;
    }
  }

  private final EngineLoop loop;
  private final Executor workers;
  private final int batchSize;
  private final Map<ConsumerId, Listener> listeners = new HashMap<>();
  private final Deque<Poll> polls = new ArrayDeque<>();

  /** Delivered, but in no response yet. */
  private final Deque<Parcel> held = new ArrayDeque<>();

  /** The consumers that have yet to say that they have nothing for the overdue poll. */
  private final Set<ConsumerId> asked = new HashSet<>();

  private @Nullable Poll overdue;
  private long consumerCount;
  private long bytes;
  private int writes;
  private boolean news;
  private boolean closing;

  Session(Gateway gateway, Request first, Executor workers, int batchSize) throws Refusal {
    super(gateway, first);
    loop = gateway.loop();
    this.workers = workers;
    this.batchSize = batchSize;
  }

  /** A destination has one listener. To ask for the same again changes nothing. */
  void listen(Destination destination, @Nullable String selector, String label) throws Refusal {
    Optional<Listener> old = listenerOf(destination);
    if (old.isPresent()
        && Objects.equals(old.get().details.selector(), selector)
        && old.get().label.equals(label)) {
      return;
    } else if (old.isEmpty() && listeners.size() >= MOST_LISTENERS) {
      throw new Refusal(
          Refusal.Kind.IN_USE, "A client may listen to " + MOST_LISTENERS + " destinations");
    }
    open(destination, selector, label);
    old.ifPresent(this::remove);
    advance();
  }

  void unlisten(Destination destination) {
    listenerOf(destination).ifPresent(this::remove);
    advance();
  }

  boolean isListening() {
    return !listeners.isEmpty();
  }

  boolean isBusy() {
    return !polls.isEmpty() || writes > 0;
  }

  void poll(Poll poll) {
    polls.add(poll);
    var due = new CompletableFuture<Boolean>();
    due.completeOnTimeout(true, poll.timeoutMillis(), MILLISECONDS)
        .thenAcceptAsync(timedOut -> onDue(poll, timedOut), loop);
    poll.exchange().ended().thenRun(() -> due.complete(false));
    advance();
  }

  /** Ends the session once it has no poll left to answer. */
  void closeWhenDone() {
    closing = true;
    advance();
  }

  /** Also answers its polls, with nothing. */
  void closeNow() {
    while (!polls.isEmpty()) {
      answer(polls.remove(), List.of());
    }
    closeWhenDone();
  }

  boolean isOver() {
    return closing || client.hasEnded();
  }

  /** Returns to their queues the messages that no poll is here to take. A topic's wait on. */
  void giveBack() {
    if (isBusy() || held.isEmpty()) {
      return;
    }
    for (ConsumerId id : held.stream().map(Parcel::consumer).distinct().toList()) {
      Listener listener = listeners.get(id);
      if (listener != null
          && listener.details.destination().parts().stream().allMatch(Destination::isQueue)) {
        remove(listener);
        try {
          open(listener.details.destination(), listener.details.selector(), listener.label);
        } catch (Refusal refusal) {
          // Its next request will find the session gone, and hear the reason when it listens.
          closeNow();
          return;
        }
      }
    }
  }

  @Override
  public void deliver(Delivery delivery) {
    Listener listener = listeners.get(delivery.consumer().id());
    if (listener != null) {
      boolean again = delivery.redeliveryCount() > 0;
      held.add(
          new Parcel(
              listener.details.id(), listener.label, delivery.id(), delivery.message(), again));
      bytes += delivery.message().footprintBytes();
      asked.remove(listener.details.id());
      news = true;
    }
  }

  @Override
  public void endOfMessages(ConsumerDetails consumer) {
    news |= asked.remove(consumer.id());
  }

  @Override
  public void closeConsumer(ConsumerDetails consumer) {
    loop.execute(this::closeNow);
  }

  @Override
  public boolean isWritable() {
    return bytes < MOST_BYTES;
  }

  /** What one turn has delivered makes one response. */
  @Override
  public void flush() {
    if (news) {
      news = false;
      loop.execute(this::advance);
    }
  }

  @Override
  public void setReading(boolean reading) {
    // It sends nothing.
  }

  @Override
  public void disconnect() {
    polls.forEach(poll -> poll.exchange().fail(ended()));
    polls.clear();
    listeners.clear();
    held.clear();
  }

  private void open(Destination destination, @Nullable String selector, String label)
      throws Refusal {
    var id = new ConsumerId(id(), 1, ++consumerCount);
    var details =
        new ConsumerDetails(
            id,
            destination,
            selector,
            null,
            null,
            0,
            0,
            0,
            false,
            false,
            false,
            false,
            Sharing.NONE);
    client.addConsumer(details);
    listeners.put(id, new Listener(details, label));
  }

  private Optional<Listener> listenerOf(Destination destination) {
    return listeners.values().stream()
        .filter(listener -> listener.details.destination().equals(destination))
        .findAny();
  }

  private void remove(Listener listener) {
    ConsumerId id = listener.details.id();
    listeners.remove(id);
    asked.remove(id);
    held.stream().filter(parcel -> parcel.consumer().equals(id)).forEach(this::release);
    held.removeIf(parcel -> parcel.consumer().equals(id));
    client.removeConsumer(id, listener.lastTried);
  }

  /**
   * A message may be on its way from the disk, so the last poll to time out asks the engine before
   * it says that there is none.
   */
  private void onDue(Poll poll, boolean timedOut) {
    if (!polls.contains(poll)) {
      return;
    }
    if (timedOut && polls.size() == 1) {
      overdue = poll;
      asked.clear();
      asked.addAll(listeners.keySet());
      for (ConsumerId id : listeners.keySet()) {
        client.setPrefetch(id, 0);
        client.pull(id, -1);
      }
    } else {
      polls.remove(poll);
      if (timedOut) {
        answer(poll, List.of());
      }
    }
    advance();
  }

  private void advance() {
    touch();
    while (!polls.isEmpty() && !held.isEmpty()) {
      List<Parcel> batch = nextBatch();
      if (!batch.isEmpty()) {
        answer(polls.remove(), batch);
      }
    }
    if (overdue != null && (asked.isEmpty() || !polls.contains(overdue))) {
      if (polls.remove(overdue)) {
        answer(overdue, List.of());
      }
      overdue = null;
    }
    if (closing && !isBusy()) {
      List.copyOf(listeners.values()).forEach(this::remove);
      client.onDisconnected("its HTTP session ended");
      return;
    }
    int waiting = polls.size() - (overdue == null ? 0 : 1);
    for (Listener listener : listeners.values()) {
      int wanted = waiting * Math.max(1, batchSize / listeners.size());
      client.setPrefetch(listener.details.id(), wanted == 0 ? 0 : wanted + listener.writing);
    }
  }

  private List<Parcel> nextBatch() {
    List<Parcel> batch = new ArrayList<>();
    while (batch.size() < batchSize && !held.isEmpty()) {
      Parcel parcel = held.remove();
      if (parcel.message().hasExpired(System.currentTimeMillis())) {
        settle(parcel, Ack.Type.EXPIRED, null);
      } else {
        batch.add(parcel);
        if (parcel.message().compressed()) {
          // Its size is not known until it is unpacked.
          break;
        }
      }
    }
    return batch;
  }

  private void answer(Poll poll, List<Parcel> batch) {
    writes++;
    count(batch, 1);
    CompletableFuture.completedFuture(batch)
        .thenApplyAsync(poll.answer(), workers)
        .thenCompose(poll.exchange()::respond)
        .whenCompleteAsync((written, failure) -> onWritten(poll, batch, failure), loop);
  }

  private void onWritten(Poll poll, List<Parcel> batch, @Nullable Throwable failure) {
    writes--;
    count(batch, -1);
    if (failure == null) {
      batch.forEach(parcel -> settle(parcel, Ack.Type.CONSUMED_ONE, null));
    } else {
      onFailed(poll, batch, failure);
    }
    advance();
    if (failure != null) {
      giveBack();
    }
  }

  private void onFailed(Poll poll, List<Parcel> batch, Throwable failure) {
    var unreadable = failure.getCause() instanceof UnreadableException cause ? cause : null;
    for (int i = batch.size() - 1; i >= 0; i--) {
      Parcel parcel = batch.get(i);
      if (unreadable != null && unreadable.deliveryId == parcel.deliveryId()) {
        settle(parcel, Ack.Type.POISON, unreadable.getMessage());
      } else if (listeners.containsKey(parcel.consumer())) {
        held.addFirst(parcel.again());
      } else {
        release(parcel);
      }
    }
    poll.exchange()
        .fail(unreadable == null ? failure : new HttpError(500, "" + unreadable.getMessage()));
  }

  private void count(List<Parcel> batch, int change) {
    for (Parcel parcel : batch) {
      Listener listener = listeners.get(parcel.consumer());
      if (listener != null) {
        listener.writing += change;
        listener.lastTried = Math.max(listener.lastTried, parcel.deliveryId());
      }
    }
  }

  private void settle(Parcel parcel, Ack.Type type, @Nullable String cause) {
    release(parcel);
    var ref = new Ack.Ref(parcel.deliveryId(), parcel.message().id());
    client.perform(
        receiptFor(new CompletableFuture<>()),
        () -> client.acknowledge(new Ack(parcel.consumer(), type, ref, ref, 1, null, cause)));
  }

  private void release(Parcel parcel) {
    bytes -= parcel.message().footprintBytes();
    client.onWritable();
  }
}
