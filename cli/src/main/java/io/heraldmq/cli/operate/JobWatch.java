package io.heraldmq.cli.operate;

import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.node.ObjectNode;

/** Starts a job on the broker and stays with it to its end. Ctrl-C cancels it. */
final class JobWatch {
  private static final String WAIT = "?wait=500";

  private final Api api;
  private final Shell shell;
  private final boolean json;

  JobWatch(Api api, Shell shell, boolean json) {
    this.api = api;
    this.shell = shell;
    this.json = json;
  }

  /** Ends with a sentence such as "Moved 3 messages from a to b", of the verb and the place. */
  Exit run(String path, ObjectNode request, String verb, String place) {
    // No wait here: until the job's number is known, Ctrl-C could not cancel it.
    Answer job = follow(api.post(path + "?wait=0", request), verb);
    String sentence = verb + " " + Words.count(job.number("changed"), "message") + " " + place;
    shell.print(json ? job.line() : sentence + ".");
    if (!job.text("state").equals("DONE")) {
      throw new Failure(
          Exit.FAILED,
          job.has("error") ? "stopped early: " + job.text("error") : "it was cancelled");
    }
    long skipped = job.number("skipped");
    if (skipped > 0) {
      shell.note(
          "Skipped %s: in flight to a consumer%s."
              .formatted(
                  Words.count(skipped, "message"),
                  path.endsWith("/retry") ? ", or with no place to go back to" : ""));
    }
    if (request.has("ids") && job.number("changed") + skipped == 0) {
      throw new Failure(Exit.NOT_FOUND, "no such message is there");
    }
    return Exit.attentionIf(skipped > 0);
  }

  private Answer follow(Answer started, String verb) {
    String path = "/jobs/" + started.number("id");
    var canceller = new Thread(() -> cancel(path, verb), "herald-cancel");
    Runtime.getRuntime().addShutdownHook(canceller);
    try {
      var meter = new Meter(shell);
      while (true) {
        Answer job = api.get(path + WAIT);
        if (!job.text("state").equals("RUNNING")) {
          return job;
        }
        meter.show(
            () ->
                "%s %s; looked at %s of %s"
                    .formatted(
                        verb, job.count("changed"), job.count("scanned"), job.count("total")));
      }
    } finally {
      withdraw(canceller);
    }
  }

  private static void withdraw(Thread canceller) {
    try {
      Runtime.getRuntime().removeShutdownHook(canceller);
    } catch (IllegalStateException exiting) {
      // The hook has the last word, and the JVM halts when it has said it.
      new CompletableFuture<Void>().join();
    }
  }

  private void cancel(String path, String verb) {
    try {
      Answer job = api.change("POST", path + "/cancel");
      shell.note("Cancelled. " + verb + " " + Words.count(job.number("changed"), "message") + ".");
    } catch (Failure | Api.Refusal e) {
      shell.note("herald: the job may still be running: " + e.getMessage());
    }
  }
}
