package io.heraldmq.admin;

import io.heraldmq.engine.Operation;
import io.heraldmq.engine.Operator;
import io.heraldmq.message.Destination;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobs that are running, and the latest that have ended. A restart forgets them. */
final class Jobs {
  private static final int MOST_RUNNING = 32;
  private static final int MOST_KEPT = 100;

  private final EngineCalls calls;
  private final List<Job> jobs = new ArrayList<>();
  private long lastId;

  Jobs(EngineCalls calls) {
    this.calls = calls;
  }

  synchronized Job begin(
      String action,
      @Nullable Destination at,
      @Nullable Destination target,
      Operator by,
      EngineCalls.Call<Operation> start) {
    if (jobs.stream().filter(Job::isRunning).count() >= MOST_RUNNING) {
      throw new AdminException(
          AdminException.Kind.CONFLICT, MOST_RUNNING + " jobs are running already");
    }
    Operation operation = calls.call(start);
    // Numbered by the clock, so that an ID from before a restart names no other job.
    long nowMillis = System.currentTimeMillis();
    lastId = Math.max(lastId + 1, nowMillis);
    var job =
        new Job(new Job.Order(lastId, action, at, target, by.name(), nowMillis), operation, calls);
    if (jobs.size() >= MOST_KEPT) {
      jobs.stream().filter(old -> !old.isRunning()).findFirst().ifPresent(jobs::remove);
    }
    jobs.add(job);
    return job;
  }

  synchronized List<Job> all() {
    return List.copyOf(jobs);
  }

  Job find(long id) {
    return all().stream()
        .filter(job -> job.order().id() == id)
        .findFirst()
        .orElseThrow(
            () -> new AdminException(AdminException.Kind.NOT_FOUND, "No job has the ID " + id));
  }
}
