package io.heraldmq.cluster.raft;

import io.heraldmq.store.StoreCopy;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.io.IOException;

/** Copies a group's store from its leader, for a node that the Raft log no longer reaches. */
public final class Transfer {
  private static final int PIECE_BYTES = 1 << 20;

  /** Sends a request to {@link Transfers#answer} on the leader. */
  public interface Leader {
    byte[] ask(byte[] request) throws IOException;
  }

  record Source(Mark mark, StoreCopy files) {}

  private Transfer() {}

  /** The copy takes the place of the folder's store when that is next opened. */
  public static Mark fetch(String node, Leader leader, GroupFolder folder) throws IOException {
    Disk disk = folder.beginIncoming();
    var offer =
        new ByteReader(leader.ask(new ByteWriter().number(Transfers.OPEN).text(node).toBytes()));
    long id = offer.number();
    var mark = new Mark(offer.number(), offer.signed(), offer.number(), offer.number());
    while (offer.hasMore()) {
      String name = offer.text();
      long size = offer.number();
      if (!StoreCopy.needs(name)) {
        throw new IOException("The leader offers a file that no store has: " + name);
      }
      try (DiskFile file = disk.write(name)) {
        for (long at = 0; at < size; at += PIECE_BYTES) {
          var request = new ByteWriter().number(Transfers.READ).number(id);
          byte[] piece = leader.ask(request.text(name).number(at).number(PIECE_BYTES).toBytes());
          file.write(at, piece, piece.length);
        }
        file.sync();
      }
    }
    disk.syncFolder();
    mark.seal(disk);
    return mark;
  }
}
