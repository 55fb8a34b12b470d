package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.Entry;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sending half of exactly-once forwarding. A transfer is on disk before its message leaves, and
 * the receiver stores its number with the message. If the bridge breaks in between, the message is
 * in doubt: nobody gets it here until the receiver has said whether it has that number.
 */
final class Transfers {
  private static final Logger LOG = LoggerFactory.getLogger(Transfers.class);
  private static final String SERIES_KEY = "transfer-series/";
  private static final String KEY = "transfer/";
  private static final long SWEEP_MILLIS = 10_000;

  /** How many messages one route keeps from their consumers, and since when. */
  record Doubt(long heldCount, long sinceMillis) {}

  /** What one route has left in doubt. */
  private static final class Doubts {
    final Set<Transfer> transfers = new LinkedHashSet<>();
    long sinceMillis;
    long releaseMillis;
  }

  final DoubtBudget budget;

  private final Core core;
  private final Map<Transfer.Route, Doubts> doubts = new HashMap<>();
  private long nextSweepMillis = Long.MIN_VALUE;

  Transfers(Core core) {
    this.core = core;
    budget = new DoubtBudget(core.quotas);
  }

  void restore(Map<Long, Dispatcher> dispatchers) {
    Map<Long, Transfer.Series> restored = new HashMap<>();
    Set<String> stale = new LinkedHashSet<>();
    core.readCatalog(
        SERIES_KEY,
        (suffix, in) -> {
          long id = Long.parseLong(suffix);
          Dispatcher source = dispatchers.get(in.number());
          if (source != null) {
            var route = new Transfer.Route(in.text(), in.text(), in.text());
            restored.put(id, new Transfer.Series(id, route, in.text(), source, in.signed()));
          } else {
            stale.add(SERIES_KEY + suffix);
          }
        });
    core.readCatalog(
        KEY,
        (suffix, in) -> {
          Transfer.Series series = restored.get(in.number());
          long number = in.number();
          Entry entry =
              series == null ? null : series.source.backlog.take(in.smallNumber(), in.number());
          if (series != null && entry != null) {
            series.openCount++;
            doubt(new Transfer(series, number, entry));
          } else {
            stale.add(KEY + suffix);
          }
        });
    stale.forEach(core.store::delete);
    restored.values().forEach(this::end);
  }

  Transfer.Series open(
      Transfer.Route route, String connectionId, Dispatcher source, long holdMillis) {
    var series = new Transfer.Series(core.newBacklogId(), route, connectionId, source, holdMillis);
    var note = new ByteWriter().number(source.backlog.id());
    note.text(route.userName()).text(route.name()).text(route.brokerId()).text(connectionId);
    core.store.put(SERIES_KEY + series.id, note.signed(holdMillis).toBytes());
    return series;
  }

  /** No transfer will be added to it. */
  void end(Transfer.Series series) {
    series.ended = true;
    forgetIfOver(series);
  }

  Transfer begin(Transfer.Series series, Entry entry) {
    var transfer = new Transfer(series, ++series.lastNumber, entry);
    series.openCount++;
    if (transfer.stored) {
      var note = new ByteWriter(32).number(series.id).number(transfer.number());
      entry.writeReference(note);
      core.store.put(keyOf(transfer), note.toBytes());
    }
    return transfer;
  }

  /** Call it in the same turn as the message is removed or put back. */
  void finish(Transfer transfer) {
    if (transfer.stored) {
      core.store.delete(keyOf(transfer));
    }
    transfer.series.openCount--;
    forgetIfOver(transfer.series);
  }

  void doubt(Transfer transfer) {
    Doubts ofRoute = doubts.computeIfAbsent(transfer.series.route, route -> new Doubts());
    ofRoute.transfers.add(transfer);
    budget.count(transfer, 1);
    ofRoute.sinceMillis = core.clock.epochMillis();
    long holdMillis = transfer.series.holdMillis;
    long nowMillis = core.clock.steadyMillis();
    boolean forEver = holdMillis < 0 || nowMillis + holdMillis < nowMillis;
    ofRoute.releaseMillis = forEver ? Long.MAX_VALUE : nowMillis + holdMillis;
  }

  List<Transfer> inDoubt(Transfer.Route route) {
    Doubts ofRoute = doubts.get(route);
    return ofRoute == null ? List.of() : List.copyOf(ofRoute.transfers);
  }

  /** A new map of the routes that hold messages of such backlogs. */
  Map<Transfer.Route, Doubt> doubts(Predicate<Dispatcher> which) {
    Map<Transfer.Route, Doubt> found = new HashMap<>();
    doubts.forEach(
        (route, ofRoute) -> {
          long heldCount =
              ofRoute.transfers.stream()
                  .filter(
                      each -> each.held && each.entry.isLive() && which.test(each.series.source))
                  .count();
          if (heldCount > 0) {
            found.put(route, new Doubt(heldCount, ofRoute.sinceMillis));
          }
        });
    return found;
  }

  void settle(Transfer transfer, boolean arrived) {
    Doubts ofRoute = doubts.get(transfer.series.route);
    if (ofRoute == null || !ofRoute.transfers.remove(transfer)) {
      return;
    }
    budget.count(transfer, -1);
    if (ofRoute.transfers.isEmpty()) {
      doubts.remove(transfer.series.route);
    }
    if (arrived) {
      remove(transfer);
    } else if (transfer.held) {
      transfer.series.source.putBack(transfer.entry, 0, false);
    }
    finish(transfer);
  }

  /** Forgets what is in doubt with this broker. Returns how many messages that frees. */
  long abandon(String brokerId) throws Refusal {
    List<Transfer.Route> routes =
        doubts.keySet().stream().filter(route -> route.brokerId().equals(brokerId)).toList();
    if (routes.isEmpty()) {
      throw new Refusal(
          Refusal.Kind.NO_SUCH_DESTINATION,
          "No message is in doubt with a broker whose ID is " + Tracing.cut(brokerId));
    }
    long count = 0;
    for (Transfer.Route route : routes) {
      Doubts ofRoute = requireNonNull(doubts.remove(route));
      count += release(ofRoute);
      ofRoute.transfers.forEach(transfer -> budget.count(transfer, -1));
      ofRoute.transfers.forEach(this::finish);
    }
    return count;
  }

  void onTick(long steadyMillis) {
    for (Doubts ofRoute : doubts.values()) {
      if (steadyMillis >= ofRoute.releaseMillis) {
        ofRoute.releaseMillis = Long.MAX_VALUE;
        LOG.warn(
            "A bridge has been down for longer than its inDoubtTimeout. {} messages that may have crossed it go to other consumers, marked as redelivered.",
            release(ofRoute));
      }
    }
    if (steadyMillis >= nextSweepMillis) {
      nextSweepMillis = steadyMillis + SWEEP_MILLIS;
      forgetThoseGone();
    }
  }

  /** Their broker may never come back to settle them. */
  private void forgetThoseGone() {
    doubts.values().stream()
        .flatMap(ofRoute -> ofRoute.transfers.stream())
        .filter(transfer -> !transfer.entry.isLive())
        .toList()
        .forEach(transfer -> settle(transfer, false));
  }

  private static int release(Doubts ofRoute) {
    List<Transfer> held =
        ofRoute.transfers.stream().filter(each -> each.held && each.entry.isLive()).toList();
    for (Transfer transfer : held) {
      transfer.held = false;
      transfer.series.source.putBack(transfer.entry, 0, true);
    }
    return held.size();
  }

  private static void remove(Transfer transfer) {
    Dispatcher source = transfer.series.source;
    Entry entry = transfer.entry;
    if (!transfer.held) {
      var reference = new ByteWriter();
      entry.writeReference(reference);
      var in = new ByteReader(reference.toBytes());
      entry = source.backlog.take(in.smallNumber(), in.number());
    }
    if (entry != null && entry.isLive()) {
      source.consume(entry, null);
    }
  }

  private void forgetIfOver(Transfer.Series series) {
    if (series.ended && series.openCount == 0) {
      core.store.delete(SERIES_KEY + series.id);
    }
  }

  private static String keyOf(Transfer transfer) {
    return KEY + transfer.series.id + "/" + transfer.number();
  }
}
