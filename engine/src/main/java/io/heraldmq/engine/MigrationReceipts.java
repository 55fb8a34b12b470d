package io.heraldmq.engine;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Names the migrated messages that their old broker may still have. A receipt is in the batch that
 * holds its message, and unlike the send ledger and the send-once window, none goes until asked.
 */
final class MigrationReceipts {
  private static final String KEY = "migrated/";

  private final Core core;

  MigrationReceipts(Core core) {
    this.core = core;
  }

  boolean has(String receipt) {
    return core.store.catalog().containsKey(KEY + receipt);
  }

  /** Whether a job with this receipt was this broker's to deliver at that time. */
  boolean coversJobAt(String receipt, long millis) {
    byte[] saved = core.store.catalog().get(KEY + receipt);
    return saved != null && millis >= new ByteReader(saved).number();
  }

  void add(String receipt, String source, long handoverMillis) {
    core.store.put(KEY + receipt, new ByteWriter().number(handoverMillis).text(source).toBytes());
  }

  void forget(String receipt) {
    core.store.delete(KEY + receipt);
  }

  void forgetAllOf(String source) {
    List<String> found = new ArrayList<>();
    core.readCatalog(
        KEY,
        (receipt, in) -> {
          in.number();
          if (in.text().equals(source)) {
            found.add(receipt);
          }
        });
    found.forEach(this::forget);
  }
}
