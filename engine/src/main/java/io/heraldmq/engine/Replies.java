package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a {@link Service} sends its answers to one request. They are not persistent. */
final class Replies {
  final Destination destination;

  private final Core core;
  private final Client asker;
  private final List<Leg> legs;
  private final Message sample;

  /** Refuses a request whose sender could not send there itself, or that finds no space. */
  Replies(Core core, Message request, Client asker) throws Refusal {
    Destination replyTo = request.replyTo();
    if (replyTo == null) {
      throw new Refusal(
          Refusal.Kind.INVALID_MESSAGE,
          "This request to %s needs a JMSReplyTo".formatted(request.destination()));
    }
    this.core = core;
    this.asker = asker;
    destination = replyTo;
    legs = core.router.legsOf(replyTo, asker);
    sample = Message.builder(request.id(), replyTo).build();
    Refusal full = lackOfSpace();
    if (full != null) {
      throw full;
    }
  }

  /** Null while more answers fit. */
  @Nullable Refusal lackOfSpace() {
    return core.store.shortage(false) == null
        ? null
        : core.flowControl.check(
            legs, sample, asker.details(), asker.producer(sample.id().producer()), 0);
  }

  void send(Message.Builder answer) {
    core.router.publishOwn(
        answer.id(core.newMessageId()).destination(destination).persistent(false).build());
  }
}
