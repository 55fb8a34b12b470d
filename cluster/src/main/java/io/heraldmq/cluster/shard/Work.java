package io.heraldmq.cluster.shard;

import io.heraldmq.openwire.TransactionInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one connection has done in one transaction. */
final class Work {
  final String connectionId;

  /** The groups in which the connection has begun the transaction. */
  final SortedSet<Integer> groups = new TreeSet<>();

  /** Every group that holds a part, if this connection prepared the branch and so knows. */
  @Nullable List<Integer> preparedIn;

  /** The XA steps that are not yet answered. The first is under way. */
  final ArrayDeque<TransactionInfo> steps = new ArrayDeque<>(0);

  private final List<Runnable> onCommit = new ArrayList<>(0);
  private boolean rolledBack;

  Work(String connectionId) {
    this.connectionId = connectionId;
  }

  void whenCommitted(Runnable action) {
    onCommit.add(action);
  }

  boolean isRolledBack() {
    return rolledBack;
  }

  void end(boolean committed) {
    rolledBack = !committed;
    if (committed) {
      onCommit.forEach(Runnable::run);
    }
    onCommit.clear();
  }
}
