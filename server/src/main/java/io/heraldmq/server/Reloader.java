package io.heraldmq.server;

import static java.util.Objects.requireNonNull;

import io.heraldmq.server.ReloadOutcome.Kind;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConfigReport;
import io.heraldmq.server.config.Origin;
import io.heraldmq.server.config.Sources;
import io.heraldmq.server.config.tree.Finding;
import io.heraldmq.server.config.tree.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the config again when one of its files changes or an operator asks, and decides whether it
 * may take effect. One thread at a time uses it, and never the engine's.
 */
final class Reloader {
  // Comparing contents works on any file system, and through a link that is swapped.
  private static final long POLL_MILLIS = 500;

  // A reading counts only if its files then stay as they are for this long.
  private static final long SETTLE_MILLIS = 500;

  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

  private final Origin atStart;
  private final ReloadRequests requests;
  private final Premises.Reloadable target;
  private final Set<Path> answered = new HashSet<>();
  private BrokerConfig inForce;
  private Sources lastRead;

  Reloader(BrokerConfig config, Premises.Reloadable target) {
    atStart = originOf(config);
    requests = new ReloadRequests(config.storeFolder());
    this.target = target;
    inForce = config;
    lastRead = atStart.sources();
  }

  /** Runs until its thread is interrupted. */
  void watch() {
    try {
      while (true) {
        Thread.sleep(POLL_MILLIS);
        reloadIfDue();
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  void reloadIfDue() throws InterruptedException {
    List<Path> asked = newRequests();
    if (asked.isEmpty() && !lastRead.haveChanged()) {
      return;
    }
    var sources = new Sources();
    ConfigReport report = atStart.readAgain(sources);
    Thread.sleep(SETTLE_MILLIS);
    if (sources.haveChanged()) {
      return;
    }
    lastRead = sources;
    ReloadOutcome outcome =
        report.config().isPresent()
            ? applyIfSafe(report, !asked.isEmpty())
            : refusal(firstError(report));
    if (outcome.kind() == Kind.APPLIED) {
      LOG.info("{}", outcome.text());
    } else {
      LOG.warn("{}", outcome.text());
    }
    asked.forEach(request -> answer(request, outcome));
  }

  private ReloadOutcome applyIfSafe(ConfigReport report, boolean onCommand)
      throws InterruptedException {
    BrokerConfig next = report.config().orElseThrow();
    Optional<String> objection =
        switchedPlugin(next).or(() -> onCommand ? Optional.empty() : doubt(next));
    if (objection.isPresent()) {
      return refusal(objection.get());
    }
    target.apply(next);
    inForce = next;
    String text = "Reloaded the policies, users and grants of " + atStart.file() + ".";
    if (report.findings().stream().anyMatch(finding -> finding.verdict() == Verdict.WARNED)) {
      text += " It has warnings, which herald check lists.";
    }
    List<String> others = atStart.fixedSettingsChangedIn(originOf(next));
    return others.isEmpty()
        ? new ReloadOutcome(Kind.APPLIED, text)
        : new ReloadOutcome(
            Kind.RESTART_NEEDED,
            text + " These changes need a restart: " + String.join(", ", others));
  }

  private Optional<String> switchedPlugin(BrokerConfig next) {
    if ((inForce.authenticator() == null) != (next.authenticator() == null)) {
      return Optional.of("turning authentication on or off needs a restart");
    } else if (inForce.engine().grants() != null && next.engine().grants() == null) {
      return Optional.of("turning authorization off needs a restart");
    }
    return Optional.empty();
  }

  private Optional<String> doubt(BrokerConfig next) {
    return originOf(next)
        .sources()
        .signOfUnfinishedFile(originOf(inForce).sources())
        .map(sign -> sign + ", and so may be half-written; if it is whole, run herald reload");
  }

  private String firstError(ConfigReport report) {
    List<Finding> errors =
        report.findings().stream().filter(finding -> finding.verdict().stopsTheStart()).toList();
    return errors.get(0).textIn(atStart.file())
        + (errors.size() > 1 ? " (herald check lists " + (errors.size() - 1) + " more)" : "");
  }

  /** Leaves out those answered before, so one that cannot be removed causes only one reload. */
  private List<Path> newRequests() {
    try {
      List<Path> waiting = requests.waiting();
      answered.retainAll(waiting);
      return waiting.stream().filter(request -> !answered.contains(request)).toList();
    } catch (IOException e) {
      // The command reports the silence, and a warning here would come twice a second.
      LOG.debug("Cannot look for reload requests: {}", e.toString());
      return List.of();
    }
  }

  private void answer(Path request, ReloadOutcome outcome) {
    answered.add(request);
    try {
      requests.answer(request, outcome);
    } catch (IOException e) {
      LOG.warn("Could not answer herald reload: {}", e.toString());
    }
  }

  private static ReloadOutcome refusal(String reason) {
    return new ReloadOutcome(Kind.REFUSED, "Kept the old policies, users and grants: " + reason);
  }

  private static Origin originOf(BrokerConfig config) {
    return requireNonNull(config.origin());
  }
}
