package io.heraldmq.benchmarks;

import static java.util.Objects.requireNonNull;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What a scrape every second and an open console cost the transient flow. */
final class Monitoring {
  /** Forwards and back, so that a JVM which is still speeding up favours neither. */
  private static final List<Boolean> TURNS =
      List.of(false, true, true, false, true, false, false, true);

  /** What the console's overview asks for, every other second. */
  private static final List<String> CONSOLE =
      List.of("/api/v1/broker", "/api/v1/queues?sort=counts.size&order=desc&limit=6");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url;
  private volatile boolean watching = true;

  private Monitoring(String url) {
    this.url = url;
  }

  static void run(Trial trial) throws Exception {
    trial.broker.start();
    Path urlFile = trial.broker.data.resolve("kahadb/herald/http-url");
    trial.await("the HTTP port", () -> Files.exists(urlFile), () -> 0);
    new Monitoring(Files.readString(urlFile).strip()).compare(trial);
  }

  private void compare(Trial trial) throws Exception {
    trial.spawn(this::watch);
    flow(trial).run(trial.options.number(Option.WARMUP), 0);
    Map<Boolean, Reading> readings = new HashMap<>();
    for (boolean turn : TURNS) {
      watching = turn;
      Reading reading = flow(trial).run(0.5, trial.options.number(Option.SECONDS) / 4);
      readings.merge(turn, reading, Reading::plus);
    }
    Reading off = requireNonNull(readings.get(false));
    Reading watched = requireNonNull(readings.get(true));
    trial.report(Metric.OFF_RATE, off.rate());
    trial.report(Metric.WATCHED_RATE, watched.rate());
    trial.report(Metric.WATCHED_HOLD, watched.rate() / off.rate());
    trial.report(Metric.OFF_CPU, off.brokerMicros());
    trial.report(Metric.WATCHED_CPU, watched.brokerMicros());
    watched.reportClient(trial);
  }

  private static Flow flow(Trial trial) throws Exception {
    return Flows.queue(trial, "orders", Mode.NON_PERSISTENT, 1, 1);
  }

  /** Until the trial ends its JVM. */
  private void watch() throws Exception {
    long start = System.nanoTime();
    for (long second = 1; ; second++) {
      if (watching) {
        get("/metrics");
      }
      if (watching && second % 2 == 0) {
        for (String path : CONSOLE) {
          get(path);
        }
      }
      TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
    }
  }

  private void get(String path) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create(url + path)).build();
    int status = http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    // The URL is on disk a moment before the admin service answers.
    if (status != 200 && status != 503) {
      throw new FailedCheck(path + " answered " + status);
    }
  }
}
