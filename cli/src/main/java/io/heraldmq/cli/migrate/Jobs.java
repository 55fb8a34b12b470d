package io.heraldmq.cli.migrate;

import io.heraldmq.engine.schedule.BadScheduleException;
import io.heraldmq.engine.schedule.Schedule;
import io.heraldmq.message.Message;
import io.heraldmq.message.MigrationStep;
import io.heraldmq.message.MigrationStep.Action;
import io.heraldmq.message.MigrationStep.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Moves scheduled messages. The old broker never tells a job's next time, but it lists the jobs of
 * any range of times, so halving the range finds it.
 *
 * <p>A job may fire there before it is removed. Its receipt therefore stays until the end of the
 * migration, and Herald knows by it which of the messages in the queues it makes itself.
 */
final class Jobs {
  private static final String LABEL = "scheduled messages";
  private static final long PRECISION_MILLIS = 1_000;
  private static final long END_OF_TIME_MILLIS = 1L << 52;
  // ActiveMQ rounds a job's start down to half a second, so its time lies mostly before the guess.
  private static final long MILLIS_AFTER_GUESS = 250;

  private record Sighting(String jobId, long guessMillis) {}

  private final OldScheduler scheduler;
  private final Scope scope;
  private final Report report;

  Jobs(OldScheduler scheduler, Scope scope, Report report) {
    this.scheduler = scheduler;
    this.scope = scope;
    this.report = report;
  }

  void count() throws IOException, Refused {
    List<Sighting> jobs = new ArrayList<>();
    list(jobs);
    report.count(LABEL, jobs.size());
  }

  void moveTo(Target target) throws IOException, Refused {
    List<Sighting> jobs = new ArrayList<>();
    long nowMillis = list(jobs);
    report.count(LABEL, 0);
    if (jobs.isEmpty()) {
      return;
    }
    long before = report.total();
    // These would not keep still for a search.
    Set<String> imminent = move(target, 0, nowMillis + PRECISION_MILLIS);
    search(
        target,
        jobs.stream()
            .filter(job -> !imminent.contains(job.jobId()))
            .sorted(Comparator.comparingLong(Sighting::guessMillis))
            .toList(),
        nowMillis + PRECISION_MILLIS + 1,
        END_OF_TIME_MILLIS);
    long missed = jobs.size() - (report.total() - before);
    if (missed > 0) {
      report.leave(LABEL, missed + " were not moved");
    }
  }

  private long list(List<Sighting> jobs) throws IOException, Refused {
    long nowMillis =
        scheduler.browse(
            0,
            END_OF_TIME_MILLIS,
            (jobId, job) -> {
              if (isWanted(job)) {
                jobs.add(new Sighting(jobId, firstMillis(job)));
              } else if (OldScheduler.hidesDestinationOf(job)) {
                report.leave("jobs", "this version of ActiveMQ does not say where they go");
              }
            });
    report.note(
        "ActiveMQ hides a scheduled message whose time to live, counted from its send, has passed."
            + " If you have such messages, migrate again once they have fallen due.");
    if (!jobs.isEmpty()) {
      report.note(
          "ActiveMQ does not show a scheduled message's ID, JMSType, delivery mode or repeats left."
              + " Each gets its job's ID and no type, is persistent, and has its repeats estimated.");
    }
    return nowMillis;
  }

  private boolean isWanted(Message job) {
    return !job.destination().isTemporary()
        && !OldScheduler.hidesDestinationOf(job)
        && !scope.excludes(job.destination());
  }

  private void search(Target target, List<Sighting> jobs, long fromMillis, long toMillis)
      throws IOException, Refused {
    if (jobs.isEmpty()) {
      return;
    }
    if (toMillis - fromMillis <= PRECISION_MILLIS) {
      move(target, fromMillis, toMillis);
      return;
    }
    // Where the guess is right, two questions fence the job in.
    long afterGuess = jobs.get(jobs.size() / 2).guessMillis() + MILLIS_AFTER_GUESS;
    long cut =
        LongStream.of(afterGuess, afterGuess - PRECISION_MILLIS - 1)
            .filter(millis -> millis >= fromMillis && millis < toMillis)
            .findFirst()
            .orElse((fromMillis + toMillis) / 2);
    Set<String> early = new HashSet<>();
    scheduler.browse(fromMillis, cut, (jobId, job) -> early.add(jobId));
    search(target, jobs.stream().filter(j -> early.contains(j.jobId())).toList(), fromMillis, cut);
    search(
        target, jobs.stream().filter(j -> !early.contains(j.jobId())).toList(), cut + 1, toMillis);
  }

  /** They fall due at the end of the range, and so never early. Returns their IDs. */
  private Set<String> move(Target target, long fromMillis, long toMillis)
      throws IOException, Refused {
    Map<String, Integer> posted = new LinkedHashMap<>();
    scheduler.browse(
        fromMillis,
        toMillis,
        (jobId, job) -> {
          try {
            if (isWanted(job)) {
              posted.put(jobId, target.post(step(jobId, job, toMillis), job));
            }
          } catch (Refused e) {
            report.leave("jobs for " + job.destination(), e.reason());
          }
        });
    for (Map.Entry<String, Integer> job : posted.entrySet()) {
      try {
        target.await(job.getValue());
        scheduler.remove(job.getKey());
        report.count(LABEL, 1);
      } catch (Refused e) {
        report.leave("jobs", e.reason());
      }
    }
    return posted.keySet();
  }

  private static MigrationStep step(String jobId, Message job, long dueMillis) {
    return new MigrationStep(Action.SCHEDULE)
        .with(Field.RECEIPT, Target.receiptOfJob(jobId))
        .with(Field.DUE_MILLIS, dueMillis)
        .with(Field.HANDOVER_MILLIS, Math.max(0, dueMillis - PRECISION_MILLIS))
        .with(Field.DELIVERIES, deliveriesBefore(job, dueMillis));
  }

  /** When it was first due, if its sender's clock was right and it has no cron text. */
  private static long firstMillis(Message job) {
    return scheduleOf(job)
        .map(it -> job.timestamp() + (it.delayMillis() > 0 ? it.delayMillis() : it.periodMillis()))
        .orElse(0L);
  }

  /** Supposes that it has fired once in each period. */
  private static long deliveriesBefore(Message job, long dueMillis) {
    double elapsedMillis = (double) dueMillis - MILLIS_AFTER_GUESS - firstMillis(job);
    return scheduleOf(job)
        .filter(it -> it.repeat() > 0 && it.periodMillis() > 0 && it.cron() == null)
        .filter(it -> job.timestamp() > 0)
        .map(
            it -> Math.max(0, Math.min(it.repeat(), Math.round(elapsedMillis / it.periodMillis()))))
        .orElse(0L);
  }

  private static Optional<Schedule> scheduleOf(Message job) {
    try {
      return Optional.ofNullable(Schedule.of(job));
    } catch (BadScheduleException e) {
      // Herald refuses it, and says why.
      return Optional.empty();
    }
  }
}
