package io.heraldmq.engine;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.view.StoreReport;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Body;
import io.heraldmq.store.Damage;
import io.heraldmq.store.InlineStore;
import io.heraldmq.store.LostEntries;
import io.heraldmq.store.Store;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.Survey;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.format.MalformedBytesException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says what a stopped store has lost, in the engine's terms, and saves the rest. A message that may
 * be dead goes to a queue of its own, so that nobody gets it unless an operator says so.
 */
public final class Salvage {
  public static final Destination STRAYS = Destination.queue("Herald.Salvaged");

  private static final String CAUSE = "dlqDeliveryFailureCause";

  private final Disk from;
  private final Survey survey;
  private final StoredCatalog catalog;

  /** Backlogs whose entry in the catalog is lost. */
  private final Set<Long> disowned = new HashSet<>();

  /** They were on their way to another group, which may or may not have them. */
  private final List<Message> inTransit = new ArrayList<>();

  private long strays;

  private Salvage(Disk from, Survey survey) {
    this.from = from;
    this.survey = survey;
    catalog = new StoredCatalog(survey.catalog());
    try {
      inTransit.addAll(Parcels.removeUndelivered(catalog.entries));
    } catch (MalformedBytesException e) {
      catalog.unreadable.add("the parcel for another group");
    }
    if (survey.isInDoubt() || !catalog.unreadable.isEmpty()) {
      disowned.addAll(survey.intactCounts().keySet());
      disowned.removeAll(catalog.holders.keySet());
    }
  }

  /** Changes no file. */
  public static StoreReport verify(Disk disk) throws IOException {
    try (var survey = new Survey(disk)) {
      var salvage = new Salvage(disk, survey);
      salvage.forEachStray(message -> {});
      return salvage.report();
    }
  }

  /** Writes a sound store to an empty folder, and reports on the original, which it only reads. */
  public static StoreReport save(Disk from, Disk to) throws IOException {
    try (var survey = new Survey(from)) {
      var salvage = new Salvage(from, survey);
      survey.rebuildIn(to);
      try (var saved = new InlineStore(to, StoreLimits.NONE)) {
        salvage.mend(saved);
      }
      return salvage.report();
    }
  }

  private void mend(InlineStore saved) throws IOException {
    Store store = saved.store();
    disowned.forEach(id -> store.drop(store.backlog(id)));
    catalog.skipIds(survey.intactCounts().keySet());
    forEachStray(
        message -> {
          Message stray = asStray(message);
          store
              .backlog(catalog.obtainQueue(STRAYS.name()))
              .add(new Body(stray), Router.placementOf(stray), 0);
          store.flush();
          saved.work();
        });
    for (String key : List.copyOf(store.catalog().keySet())) {
      if (!catalog.entries.containsKey(key)) {
        store.delete(key);
      }
    }
    for (Map.Entry<String, byte[]> entry : catalog.entries.entrySet()) {
      byte[] value = withoutLostSends(entry.getKey(), entry.getValue());
      if (!Arrays.equals(value, store.catalog().get(entry.getKey()))) {
        store.put(entry.getKey(), value);
      }
    }
    store.stop(() -> {});
    saved.work();
  }

  /** A prepared transaction names its messages' places, and its commit would trust them. */
  private byte[] withoutLostSends(String key, byte[] value) throws IOException {
    boolean retained = key.startsWith(StoredCatalog.PREPARED_RETAINED);
    if (!retained && !key.startsWith(StoredCatalog.PREPARED)) {
      return value;
    }
    Set<Long> kept = survey.intactPositions(Set.of(StoredCatalog.idAtEndOf(key)));
    return retained
        ? PreparedTransactions.withRetainedAt(kept, value)
        : PreparedTransactions.withSendsAt(kept, value);
  }

  private void forEachStray(Survey.MessageSink sink) throws IOException {
    survey.forEachStray(
        disowned,
        catalog.records,
        message -> {
          if (!AdvisoryNames.isAdvisory(message.destination()) && !Trail.isStep(message)) {
            strays++;
            sink.accept(message);
          }
        });
    for (Message message : inTransit) {
      strays++;
      sink.accept(message);
    }
  }

  /** In the form of a dead letter, which {@code retry} can send back. */
  private static Message asStray(Message message) {
    Message.Builder stray = message.toBuilder().destination(STRAYS).persistent(true).expiration(0);
    byte[] properties = message.properties();
    if (MessageProperties.get(properties, CAUSE) != null) {
      return stray.build();
    }
    Map<String, Object> notes = new HashMap<>();
    notes.put(CAUSE, "Salvaged from a damaged store, which no longer said whether it was consumed");
    notes.put("originalExpiration", message.expiration());
    Object onceId = MessageProperties.get(properties, SendOnce.PROPERTY);
    if (onceId != null) {
      notes.put("originalDuplicateId", onceId);
      properties = MessageProperties.without(properties, Set.of(SendOnce.PROPERTY));
    }
    return stray
        .originalDestination(message.destination())
        .properties(MessageProperties.with(properties, notes))
        .build();
  }

  private StoreReport report() {
    long intact =
        survey.intactCounts().entrySet().stream()
            .filter(each -> !catalog.records.contains(each.getKey()))
            .filter(each -> !disowned.contains(each.getKey()))
            .mapToLong(Map.Entry::getValue)
            .sum();
    List<Damage> damage = new ArrayList<>(survey.damage());
    String refusal = survey.refusal();
    for (String key : catalog.unreadable) {
      String problem =
          "The catalog in %s has an entry that cannot be read: %s"
              .formatted(from.describe(""), key);
      damage.add(new Damage("*", 0, 0, problem));
      refusal = refusal == null ? problem : refusal;
    }
    return new StoreReport(
        from.describe(""),
        intact,
        damage,
        survey.lost().stream().map(this::lossOf).toList(),
        doubt(),
        refusal,
        strays,
        remarks());
  }

  private List<String> remarks() {
    List<String> remarks = new ArrayList<>(survey.remarks());
    if (!inTransit.isEmpty()) {
      remarks.add(
          "Messages on their way to group 0, which may have them too: %,d. They count as strays."
              .formatted(inTransit.size()));
    }
    return remarks;
  }

  private StoreReport.Loss lossOf(LostEntries lost) {
    return new StoreReport.Loss(
        catalog.holders.getOrDefault(lost.backlogId(), "a holder whose name is lost"),
        lost.lane(),
        lost.count(),
        lost.file(),
        lost.offset(),
        lost.unplaced(),
        lost.after(),
        lost.before());
  }

  private @Nullable String doubt() {
    if (!survey.isInDoubt()) {
      return null;
    }
    String missing =
        survey.missingBatches() == 0
            ? "The latest changes may be missing."
            : "Batches of changes that are missing: %,d.".formatted(survey.missingBatches());
    return (survey.hasCheckpoint() ? missing : "Only what the journal still holds is known.")
        + " Messages that were consumed may come back, so all are marked as redelivered. Messages,"
        + " queues, subscriptions and prepared transactions may be gone without a trace, and ones"
        + " that had ended may be back.";
  }
}
