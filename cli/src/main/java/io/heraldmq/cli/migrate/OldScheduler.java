package io.heraldmq.cli.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.schedule.Schedule;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Destination.Kind;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.openwire.DestinationInfo;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.WireMessage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The old broker's scheduler, as its management topic shows it. */
final class OldScheduler {
  private static final Destination MANAGEMENT = Destination.topic("ActiveMQ.Scheduler.Management");
  private static final String ACTION = "AMQ_SCHEDULER_ACTION";
  private static final int PREFETCH = 500;

  private final Wire source;
  private final Destination replies;
  private final ConsumerId consumer;
  private BiConsumer<String, Message> reader = (jobId, job) -> {};
  private @Nullable Message endMark;

  OldScheduler(Wire source) throws IOException, Refused {
    this.source = source;
    replies = new Destination(Kind.TEMPORARY_QUEUE, source.id + ":" + source.newNumber());
    consumer = source.newConsumerId();
    source.call(
        id ->
            new DestinationInfo(
                id, true, source.id, replies, DestinationInfo.Operation.ADD, 0, List.of()));
    source.consume(consumer, new Holder(replies), false, PREFETCH, this::onReply);
  }

  /**
   * Gives the jobs whose next time is in the range, both ends included, each with its own
   * destination. Returns the time on the old broker's clock.
   */
  long browse(long fromMillis, long toMillis, BiConsumer<String, Message> jobs)
      throws IOException, Refused {
    reader = jobs;
    endMark = null;
    request(
        Map.of(
            ACTION,
            "BROWSE",
            "ACTION_START_TIME",
            Long.toString(fromMillis),
            "ACTION_END_TIME",
            Long.toString(toMillis)));
    // The scheduler does not say where its answer ends, so a message of our own follows it.
    source.await(source.post(source.newMessage(replies).priority((byte) 0).build()));
    source.awaitUntil(() -> endMark != null);
    return requireNonNull(endMark).brokerInTime();
  }

  void remove(String jobId) throws IOException, Refused {
    request(Map.of(ACTION, "REMOVE", Target.JOB_ID, jobId));
  }

  private void request(Map<String, String> properties) throws IOException, Refused {
    source.await(
        source.post(
            source
                .newMessage(MANAGEMENT)
                .replyTo(replies)
                .properties(MessageProperties.encode(properties))
                .build()));
  }

  private void onReply(MessageDispatch dispatch) {
    WireMessage reply = dispatch.message();
    if (reply == null) {
      return;
    }
    Message message = reply.message();
    Destination destination = message.originalDestination();
    if (MessageProperties.get(message.properties(), Target.JOB_ID) instanceof String jobId) {
      // An old version may not say where a job goes. Its own address then stands in.
      reader.accept(jobId, restored(jobId, message, requireNonNullElse(destination, MANAGEMENT)));
    } else {
      endMark = message;
    }
    source.post(
        id ->
            new MessageAck(
                id,
                false,
                replies,
                null,
                consumer,
                MessageAck.Type.INDIVIDUAL,
                reply.id(),
                reply.id(),
                1,
                null));
  }

  static boolean hidesDestinationOf(Message job) {
    return job.destination().equals(MANAGEMENT);
  }

  /** The scheduler has overwritten the ID, the type and the delivery mode of what it shows. */
  private static Message restored(String jobId, Message shown, Destination destination) {
    // A cron job's burst is a job of its own, with a shorter kind of ID but the same properties.
    boolean burst = !jobId.matches(".*(:-?\\d+){3}");
    return shown.toBuilder()
        .id(new MessageId(shown.id().producer(), shown.id().sequence(), jobId))
        .destination(destination)
        .originalDestination(null)
        .type(null)
        .persistent(true)
        .properties(
            MessageProperties.without(
                shown.properties(),
                burst ? Set.of(Target.JOB_ID, Schedule.CRON) : Set.of(Target.JOB_ID)))
        .build();
  }
}
