package io.heraldmq.cli.migrate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One run of {@code herald migrate}. It keeps no state of its own between runs. */
public final class Migration {
  // A pass can add work for the next: ActiveMQ dead-letters what it finds expired, and jobs fire.
  private static final int MOST_PASSES = 5;

  public enum Outcome {
    COMPLETE,
    SOME_LEFT,
    CONSUMERS_CONNECTED
  }

  private interface Work {
    void run() throws IOException, Refused;
  }

  private interface HolderWork {
    void run(Wire wire) throws IOException, Refused;
  }

  private final Endpoint from;
  private final Endpoint to;
  private final Scope scope;
  private final boolean allowConsumers;
  private final Report report;

  public Migration(Endpoint from, Endpoint to, Scope scope, boolean allowConsumers, Report report) {
    this.from = from;
    this.to = to;
    this.scope = scope;
    this.allowConsumers = allowConsumers;
    this.report = report;
  }

  /** Says what {@link #run} would find, and moves nothing. */
  public Outcome rehearse() throws IOException {
    try (Wire source = openSource()) {
      var survey = new Survey(source, from, scope, report);
      for (Holder holder : survey.holders) {
        if (scope.unlisted().contains(holder)) {
          report.note(holder + " is not counted, since a wrong description would empty it.");
        } else {
          visit(source, holder, wire -> report.count(holder, Look.count(wire, holder)));
        }
      }
      if (scope.hasJobs()) {
        attempt("jobs", () -> new Jobs(new OldScheduler(source), scope, report).count());
      }
      report.note(
          "Nothing was moved. A count may be too low: it stops at %d, or where ActiveMQ stops showing (often at 400)."
              .formatted(Look.MOST_COUNTED));
      boolean blocked = isBlocked(survey);
      Target.open(to, from).close();
      return blocked ? Outcome.CONSUMERS_CONNECTED : outcome();
    } catch (Refused e) {
      throw failure(e);
    } finally {
      report.print("Seen");
    }
  }

  public Outcome run() throws IOException {
    try (Wire source = openSource();
        Target target = Target.open(to, from)) {
      for (int pass = 0; pass < MOST_PASSES; pass++) {
        long before = report.total();
        report.forgetWhatIsLeft();
        var survey = new Survey(source, from, scope, report);
        if (isBlocked(survey)) {
          return Outcome.CONSUMERS_CONNECTED;
        }
        move(survey.holders, source, target);
        if (report.total() == before) {
          if (report.isComplete() && scope.isEverything()) {
            target.finish();
          }
          return outcome();
        }
      }
      report.leave("new messages", "they keep coming. Stop the producers and migrate again.");
      return outcome();
    } catch (Refused e) {
      throw failure(e);
    } finally {
      report.print("Moved");
    }
  }

  private void move(List<Holder> holders, Wire source, Target target) throws IOException {
    // A job that fires in Herald must find every subscription and virtual topic's queue there.
    List<Holder> created = new ArrayList<>();
    for (Holder holder : holders) {
      if (attempt(holder, () -> target.perform(holder.creation()))) {
        created.add(holder);
        report.count(holder, 0);
      }
    }
    if (scope.hasJobs()) {
      attempt("jobs", () -> new Jobs(new OldScheduler(source), scope, report).moveTo(target));
    }
    for (Holder holder : created) {
      visit(source, holder, wire -> Drain.empty(wire, target, holder, report));
    }
  }

  private Wire openSource() throws IOException, Refused {
    Wire source = Wire.open(from, Wire.CLIENT_ID, null);
    try {
      if (source.socket.isHerald()) {
        throw new Refused(from + " is Herald. --from names the ActiveMQ broker.");
      }
      source.openProducer();
      return source;
    } catch (IOException | Refused e) {
      source.close();
      throw e;
    }
  }

  private boolean isBlocked(Survey survey) {
    if (allowConsumers) {
      survey.rivals.forEach(rival -> report.note(rival + ", which may take some messages."));
      return false;
    }
    survey.rivals.forEach(rival -> report.leave(rival, "stop it, or pass --allow-consumers"));
    return !survey.rivals.isEmpty();
  }

  /** A subscription is open only to a connection with its owner's client ID. */
  private void visit(Wire source, Holder holder, HolderWork work) throws IOException {
    Holder.Durable durable = holder.durable();
    attempt(
        holder,
        () -> {
          if (durable == null) {
            work.run(source);
          } else {
            try (Wire owner = Wire.open(from, durable.clientId(), null)) {
              work.run(owner);
            }
          }
        });
  }

  private boolean attempt(Object what, Work work) throws IOException {
    try {
      work.run();
      return true;
    } catch (Refused e) {
      report.leave(what, e.reason());
      return false;
    }
  }

  private Outcome outcome() {
    return report.isComplete() ? Outcome.COMPLETE : Outcome.SOME_LEFT;
  }

  private static IOException failure(Refused e) {
    return new IOException(
        e.clientIdInUse
            ? "Another migration is connected, or --from and --to are one broker. " + e.reason()
            : e.reason(),
        e);
  }
}
