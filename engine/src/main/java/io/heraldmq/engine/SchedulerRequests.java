package io.heraldmq.engine;

import io.heraldmq.engine.config.Grants;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Cursor;
import java.util.ArrayDeque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Browses and removes jobs, one request after another, each in slices. */
final class SchedulerRequests extends Turns.Task implements Service {
  private static final int JOBS_PER_TURN = 4_096;
  private static final int MOST_WAITING = 10_000;

  /** It covers the jobs that were there when it came, and whose next time is in its window. */
  private record Request(
      Cursor cursor,
      Access access,
      @Nullable Destination replyTo,
      @Nullable String jobId,
      long fromMillis,
      long toMillis,
      Runnable done) {}

  private final Core core;
  private final Backlog jobs;
  private final ArrayDeque<Request> waiting = new ArrayDeque<>();
  private final Runnable book;

  SchedulerRequests(Core core, Backlog jobs) {
    this.core = core;
    this.jobs = jobs;
    book = () -> core.turns.book(this);
  }

  boolean isBusy() {
    return !waiting.isEmpty();
  }

  @Override
  public boolean listensAt(Destination destination) {
    return core.config.schedulerSupport() && destination.name().equals(Schedules.NAME.name());
  }

  @Override
  public void handle(Message message, Client sender, Runnable done) throws Refusal {
    Map<String, @Nullable Object> properties = MessageProperties.decode(message.properties());
    Destination replyTo = null;
    String jobId = null;
    switch (String.valueOf(properties.get("AMQ_SCHEDULER_ACTION"))) {
      case "BROWSE" -> {
        replyTo = required(message.replyTo(), "BROWSE needs a JMSReplyTo");
        core.router.legsOf(replyTo, sender);
      }
      case "REMOVE" ->
          jobId =
              required(properties.get(Scheduler.JOB_ID), "REMOVE needs a " + Scheduler.JOB_ID)
                  .toString();
      case "REMOVEALL" -> {}
      default -> throw invalid("AMQ_SCHEDULER_ACTION must be BROWSE, REMOVE or REMOVEALL");
    }
    long from = time(properties, "ACTION_START_TIME", Long.MIN_VALUE);
    long to = time(properties, "ACTION_END_TIME", Long.MAX_VALUE);
    if (waiting.size() >= MOST_WAITING) {
      throw new Refusal(Refusal.Kind.NO_SPACE, "Too many requests are waiting for the scheduler");
    }
    waiting.add(new Request(jobs.browsingCursor(), sender.access, replyTo, jobId, from, to, done));
    book.run();
  }

  @Override
  public void run() {
    for (int steps = 0; !waiting.isEmpty(); steps++) {
      if (steps == JOBS_PER_TURN || core.store.isBehind()) {
        book.run();
        return;
      }
      Cursor.Step step = advance(waiting.peek());
      if (step == Cursor.Step.LOADING) {
        return;
      } else if (step == Cursor.Step.END) {
        waiting.remove().done().run();
      }
    }
    core.scheduler.onTick();
  }

  private Cursor.Step advance(Request request) {
    Cursor cursor = request.cursor();
    Cursor.Step step = cursor.locate(book);
    if (step != Cursor.Step.FOUND) {
      return step;
    }
    String jobId = request.jobId();
    if (cursor.deadlineMillis() < request.fromMillis()
        || cursor.deadlineMillis() > request.toMillis()
        || (jobId != null && !Scheduler.mayHaveId(cursor.group(), jobId))) {
      cursor.skip();
      return step;
    }
    step = cursor.load(book);
    if (step == Cursor.Step.FOUND) {
      act(request, cursor, cursor.message());
    }
    return step;
  }

  private void act(Request request, Cursor cursor, Message job) {
    Destination replyTo = request.replyTo();
    Grants.Right needed = replyTo != null ? Grants.Right.READ : Grants.Right.WRITE;
    boolean covered =
        request.access().allows(needed, job.destination())
            && (request.jobId() == null || request.jobId().equals(job.id().toString()));
    if (covered && replyTo == null) {
      cursor.take().remove();
      return;
    }
    cursor.skip();
    if (covered && replyTo != null) {
      core.router.publishOwn(
          job.toBuilder()
              .id(core.newMessageId())
              .destination(replyTo)
              .originalDestination(job.destination())
              .persistent(false)
              .expiration(0)
              .properties(
                  MessageProperties.with(
                      job.properties(), Map.of(Scheduler.JOB_ID, job.id().toString())))
              .build());
    }
  }

  private static long time(Map<String, @Nullable Object> properties, String name, long absent)
      throws Refusal {
    Object value = properties.get(name);
    try {
      return value == null ? absent : Long.parseLong(value.toString().strip());
    } catch (NumberFormatException e) {
      throw invalid(name + " must be a time in milliseconds, but is '" + value + "'");
    }
  }

  private static <T> T required(@Nullable T value, String ifAbsent) throws Refusal {
    if (value == null) {
      throw invalid(ifAbsent);
    }
    return value;
  }

  private static Refusal invalid(String text) {
    return new Refusal(Refusal.Kind.INVALID_MESSAGE, text);
  }
}
