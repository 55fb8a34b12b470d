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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Browses and removes jobs, one request after another, each in slices. Requests and jobs take their
 * turns in order of time, so neither starves the other.
 */
final class SchedulerRequests extends Turns.Task implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(SchedulerRequests.class);
  private static final int JOBS_PER_TURN = 4_096;
  private static final int MOST_WAITING = 10_000;

  /**
   * It covers the jobs whose next time is in its window.
   *
   * @param replies null to remove them
   * @param jobsOnArrival for a removal of all, which must spare the jobs that are sent after it
   */
  private record Request(
      long arrivedMillis,
      Access access,
      @Nullable Replies replies,
      @Nullable String jobId,
      long jobHash,
      @Nullable Cursor jobsOnArrival,
      long fromMillis,
      long toMillis,
      Runnable done) {}

  private final Core core;
  private final Backlog jobs;
  private final ArrayDeque<Request> waiting = new ArrayDeque<>();
  private final Runnable book;

  /** The first request's place among the jobs, once it has begun. */
  private @Nullable Cursor scan;

  private int openCursors;

  SchedulerRequests(Core core, Backlog jobs) {
    this.core = core;
    this.jobs = jobs;
    book = () -> core.turns.book(this);
  }

  /** Only the jobs that are due before this time may fire. */
  long fireBeforeMillis(long nowMillis) {
    if (openCursors > 0) {
      // A recurring job that fired now would slip behind a cursor's end.
      return 0;
    }
    return waiting.isEmpty() ? nowMillis + 1 : Math.min(nowMillis, waiting.peek().arrivedMillis());
  }

  void resume() {
    if (!waiting.isEmpty()) {
      book.run();
    }
  }

  @Override
  public boolean listensAt(Destination destination) {
    return core.config.schedulerSupport() && destination.name().equals(Schedules.NAME.name());
  }

  @Override
  public void handle(Message message, Client sender, Runnable done) throws Refusal {
    if (waiting.size() >= MOST_WAITING) {
      throw new Refusal(Refusal.Kind.NO_SPACE, "Too many requests are waiting for the scheduler");
    }
    long from = time(message, "ACTION_START_TIME", Long.MIN_VALUE);
    long to = time(message, "ACTION_END_TIME", Long.MAX_VALUE);
    Replies replies = null;
    String jobId = null;
    Cursor jobsOnArrival = null;
    switch (String.valueOf(MessageProperties.get(message.properties(), "AMQ_SCHEDULER_ACTION"))) {
      case "BROWSE" -> replies = new Replies(core, message, sender);
      case "REMOVE" -> jobId = jobIdOf(message);
      case "REMOVEALL" -> jobsOnArrival = openCursor();
      default -> throw invalid("AMQ_SCHEDULER_ACTION must be BROWSE, REMOVE or REMOVEALL");
    }
    long nowMillis = core.clock.epochMillis();
    long jobHash = Scheduler.hashOf(jobId);
    waiting.add(
        new Request(
            nowMillis, sender.access, replies, jobId, jobHash, jobsOnArrival, from, to, done));
    book.run();
  }

  @Override
  public void run() {
    for (int steps = 0; !waiting.isEmpty(); steps++) {
      if (steps == JOBS_PER_TURN) {
        book.run();
        return;
      }
      Request request = waiting.peek();
      if (scan == null) {
        if (jobs.mayHaveDue(fireBeforeMillis(core.clock.epochMillis()))) {
          break;
        }
        scan = request.jobsOnArrival() != null ? request.jobsOnArrival() : openCursor();
      }
      Cursor.Step step = advance(request, scan);
      if (step == Cursor.Step.END) {
        scan = null;
        closeCursor();
        waiting.remove().done().run();
      } else if (step == Cursor.Step.LOADING || core.store.isBehind()) {
        return;
      }
    }
    core.scheduler.resume();
  }

  /** No job fires until it is closed. */
  Cursor openCursor() {
    openCursors++;
    return jobs.browsingCursor();
  }

  void closeCursor() {
    openCursors--;
  }

  private Cursor.Step advance(Request request, Cursor cursor) {
    Cursor.Step step = cursor.locate(book);
    if (step != Cursor.Step.FOUND) {
      return step;
    }
    if (cursor.deadlineMillis() < request.fromMillis()
        || cursor.deadlineMillis() > request.toMillis()
        || (request.jobId() != null && Scheduler.hashIn(cursor.group()) != request.jobHash())) {
      cursor.skip();
      return step;
    }
    step = cursor.load(book);
    if (step != Cursor.Step.FOUND) {
      return step;
    }
    Replies replies = request.replies();
    return replies != null ? show(request, cursor, replies) : remove(request, cursor);
  }

  private static Cursor.Step remove(Request request, Cursor cursor) {
    Message job = cursor.message();
    String jobId = request.jobId();
    if (!request.access().allows(Grants.Right.WRITE, job.destination())
        || (jobId != null && !jobId.equals(job.id().toString()))) {
      cursor.skip();
      return Cursor.Step.FOUND;
    }
    cursor.take().remove();
    return jobId == null ? Cursor.Step.FOUND : Cursor.Step.END;
  }

  private static Cursor.Step show(Request request, Cursor cursor, Replies replies) {
    Message job = cursor.message();
    cursor.skip();
    Refusal full = replies.lackOfSpace();
    if (full != null) {
      LOG.warn("A browse of the scheduled messages was cut short: {}", full.getMessage());
      return Cursor.Step.END;
    }
    if (request.access().allows(Grants.Right.READ, job.destination())) {
      replies.send(
          job.toBuilder()
              .originalDestination(job.destination())
              .expiration(0)
              .properties(
                  MessageProperties.with(
                      job.properties(), Map.of(Scheduler.JOB_ID, job.id().toString()))));
    }
    return Cursor.Step.FOUND;
  }

  private static String jobIdOf(Message message) throws Refusal {
    if (MessageProperties.get(message.properties(), Scheduler.JOB_ID) instanceof String id
        && id.length() <= 2 * Engine.LONGEST_ID) {
      return id;
    }
    throw invalid("REMOVE needs a job's ID in the property " + Scheduler.JOB_ID);
  }

  private static long time(Message message, String name, long absent) throws Refusal {
    Object value = MessageProperties.get(message.properties(), name);
    try {
      return value == null ? absent : Long.parseLong(value.toString().strip());
    } catch (NumberFormatException e) {
      throw invalid(name + " must be a time in milliseconds, but is '" + value + "'");
    }
  }

  private static Refusal invalid(String text) {
    return new Refusal(Refusal.Kind.INVALID_MESSAGE, text);
  }
}
