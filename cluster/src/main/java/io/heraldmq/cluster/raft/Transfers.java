package io.heraldmq.cluster.raft;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The leader's end of each {@link Transfer}. */
public final class Transfers {
  static final int OPEN = 0;
  static final int READ = 1;

  // After the last piece, its reader still has to open the copy and ask for the log that follows.
  private static final long KEPT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private record Open(String node, Transfer.Source source, long usedNanos) {}

  private final GroupStore store;
  private final Map<Long, Open> open = new HashMap<>();

  Transfers(GroupStore store) {
    this.store = store;
  }

  public synchronized byte[] answer(byte[] request) throws IOException {
    var in = new ByteReader(request);
    if (in.number() == OPEN) {
      return offer(in.text());
    }
    long id = in.number();
    Open transfer = open.get(id);
    if (transfer == null) {
      throw new IOException("The copy was left unread for too long, or begun again");
    }
    open.put(id, new Open(transfer.node(), transfer.source(), System.nanoTime()));
    return transfer.source().files().read(in.text(), in.number(), in.smallNumber());
  }

  /** Frees the files and the log that this node's copy has kept. */
  public synchronized void endFor(String node) throws IOException {
    closeIf(transfer -> transfer.node().equals(node));
  }

  /** The log must keep all that follows this index. */
  synchronized long oldestIndex() throws IOException {
    closeIf(transfer -> System.nanoTime() - transfer.usedNanos() > KEPT_NANOS);
    return open.values().stream()
        .mapToLong(transfer -> transfer.source().mark().index())
        .min()
        .orElse(Long.MAX_VALUE);
  }

  synchronized void close() throws IOException {
    closeIf(transfer -> true);
  }

  private byte[] offer(String node) throws IOException {
    // Each holds every file open, and a node whose copies fail asks again and again.
    endFor(node);
    Transfer.Source source = store.copy();
    long id = new SecureRandom().nextLong();
    open.put(id, new Open(node, source, System.nanoTime()));
    Mark mark = source.mark();
    var out = new ByteWriter().number(id).number(mark.term()).signed(mark.index());
    out.number(mark.batch()).number(mark.journalEnd());
    source.files().sizes().forEach((name, size) -> out.text(name).number(size));
    return out.toBytes();
  }

  private void closeIf(Predicate<Open> over) throws IOException {
    for (Iterator<Open> each = open.values().iterator(); each.hasNext(); ) {
      Open transfer = each.next();
      if (over.test(transfer)) {
        each.remove();
        transfer.source().files().close();
      }
    }
  }
}
