package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;

import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads where the store is: {@code dataDirectory} and {@code <persistenceAdapter>}. */
final class StoreReader {
  private static final String OWN_JOURNAL =
      "Herald keeps messages in its own journal; empty this store with herald migrate, and put"
          + " <kahaDB directory=\"...\"/> in <persistenceAdapter>";

  private static final List<Rule> OTHER_STORES =
      List.of(
          refuse(
              """
              jdbcPersistenceAdapter mKahaDB levelDB replicatedLevelDB amqPersistenceAdapter
              kahaPersistenceAdapter journalPersistenceAdapter journaledJDBC""",
              OWN_JOURNAL));

  private static final List<Rule> KAHADB =
      List.of(
          notNeeded(
              """
              archiveCorruptedIndex checkpointInterval cleanupInterval cleanupOnStop brokerName
              compactAcksAfterNoGC compactAcksIgnoresStoreGrowth concurrentStoreAndDispatchQueues
              concurrentStoreAndDispatchTopics directoryArchive enableAckCompaction
              enableIndexDiskSyncs enableIndexPageCaching enableIndexRecoveryFile
              enableIndexWriteAsync enableSubscriptionStatistics failoverProducersAuditDepth
              forceRecoverIndex indexCacheSize indexDirectory indexLFUEvictionFactor
              indexWriteBatchSize journalMaxFileLength journalMaxWriteBatchSize maxAsyncJobs
              maxFailoverProducersToTrack preallocationScope preallocationStrategy
              useIndexLFRUEviction""",
              "it tunes KahaDB, and Herald has its own journal"),
          notNeeded(
              "enableJournalDiskSyncs journalDiskSyncStrategy journalDiskSyncInterval",
              "Herald always syncs before it confirms"),
          notNeeded(
              "checksumJournalFiles checkForCorruptJournalFiles ignoreMissingJournalfiles stopOnError",
              "Herald always checks its journal, and stops if the state is in doubt"),
          notNeeded(
              "useLock lockKeepAlivePeriod databaseLockedWaitDelay",
              "Herald always locks its store, and a standby waits for the lock"),
          refuse("archiveDataLogs", "Herald keeps no used journal files; set it to false")
              .unless(false),
          refuse(
                  "purgeRecoveredXATransactionStrategy",
                  "Herald leaves prepared transactions to their manager; remove this")
              .unless("NEVER"));

  private static final List<Rule> OTHER_LOCKERS =
      List.of(
          refuse(
              "lease-database-locker database-locker transact-database-locker",
              "Herald locks a file in its store; remove this if the file system's locks work"));

  private static final List<Rule> FILE_LOCKER =
      List.of(
          notNeeded("lockAcquireSleepInterval name", "a standby waits for the lock by itself"),
          refuse("directory", "Herald's lock is in its store; remove this"),
          refuse("failIfLocked", "a second broker always stands by; set it to false")
              .unless(false));

  private StoreReader() {}

  static StorePlace read(
      Element broker, String brokerName, Optional<Path> dataOption, Placeholders placeholders) {
    broker.apply(List.of(refuse("persistenceFactory", OWN_JOURNAL)));
    Optional<Element> adapter = broker.choice("persistenceAdapter");
    adapter.ifPresent(element -> element.apply(OTHER_STORES));
    Optional<Element> kahaDb = adapter.flatMap(element -> element.child("kahaDB"));
    kahaDb.ifPresent(StoreReader::judgeTuning);
    boolean inMemory =
        adapter.flatMap(element -> element.child("memoryPersistenceAdapter")).isPresent();
    boolean persistent = broker.value("persistent", Values::flag).orElse(true) && !inMemory;

    Optional<Path> data = readDataDirectory(broker, dataOption);
    Optional<Path> named = kahaDb.flatMap(element -> readDirectory(element, dataOption));
    try {
      Path folder =
          named.isPresent()
              ? named.get()
              : defaultFolder(data, brokerName, kahaDb.isPresent(), persistent, placeholders);
      return new StorePlace(folder, persistent);
    } catch (BadValueException e) {
      broker.remark(Verdict.INVALID, String.valueOf(e.getMessage()));
      return new StorePlace(Path.of(""), persistent);
    }
  }

  private static Optional<Path> readDataDirectory(Element broker, Optional<Path> dataOption) {
    if (dataOption.isEmpty()) {
      return broker.value("dataDirectory", Values::path);
    }
    broker.judgeAttribute("dataDirectory", Verdict.NOT_NEEDED, "--data takes its place");
    return dataOption;
  }

  private static Optional<Path> readDirectory(Element kahaDb, Optional<Path> dataOption) {
    Optional<Path> folder =
        kahaDb.value("directory", text -> Values.path(text).resolve(BrokerConfig.STORE_FOLDER));
    if (folder.isPresent()) {
      try {
        KahaDbGuard.check(folder.get(), List.of());
      } catch (BadValueException e) {
        kahaDb.judgeAttribute("directory", Verdict.INVALID, String.valueOf(e.getMessage()));
      }
      if (dataOption.isPresent() && !folder.get().startsWith(dataOption.get())) {
        kahaDb.remark(
            Verdict.WARNED,
            "--data moves the store only if directory starts with ${activemq.data}");
      }
    }
    return folder;
  }

  private static Path defaultFolder(
      Optional<Path> givenData,
      String brokerName,
      boolean hasKahaDb,
      boolean persistent,
      Placeholders placeholders) {
    Path data = givenData.orElseGet(placeholders::dataDirectory);
    List<Path> places = new ArrayList<>(KahaDbGuard.usualPlaces(data));
    // In these two cases Classic's store is under the working folder.
    if (hasKahaDb) {
      places.add(Values.path("KahaDB"));
    } else if (givenData.isEmpty()) {
      places.add(Values.path("activemq-data/" + brokerName + "/KahaDB"));
    }
    Path folder = BrokerConfig.defaultStoreFolder(data, brokerName);
    if (persistent) {
      KahaDbGuard.check(folder, places);
    }
    return folder;
  }

  private static void judgeTuning(Element kahaDb) {
    kahaDb.apply(KAHADB);
    Optional<Element> locker = kahaDb.choice("locker");
    locker.ifPresent(element -> element.apply(OTHER_LOCKERS));
    locker
        .flatMap(element -> element.child("shared-file-locker"))
        .ifPresent(element -> element.apply(FILE_LOCKER));
  }
}
