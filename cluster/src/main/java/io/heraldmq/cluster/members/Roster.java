package io.heraldmq.cluster.members;

import io.heraldmq.server.DataFolder;
import io.heraldmq.server.config.ClusterConfig;
import io.heraldmq.server.config.ClusterConfig.Member;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.log.RecordFormat;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of the cluster. Each node merges what the others tell it, and they soon agree. Only
 * where groups should be depends on that: who votes in a group is for Raft to say.
 */
public final class Roster {
  public static final long NO_CLUSTER = 0;
  private static final int FORMAT = 1;

  private final Disk disk;
  private final String self;
  private final Map<String, RosterEntry> entries = new TreeMap<>();
  private long clusterId = NO_CLUSTER;
  private byte[] saved = new byte[0];

  public Roster(Disk disk, ClusterConfig config, long nowMillis) throws IOException {
    this.disk = disk;
    self = config.self().name();
    if (disk.list().contains(DataFolder.ROSTER_FILE)) {
      load();
    }
    RosterEntry own = entries.get(self);
    if (own == null || !own.member().equals(config.self())) {
      merge(new RosterEntry(config.self(), nowMillis, nowMillis, false));
    }
    config.members().forEach(member -> merge(RosterEntry.unheardOf(member)));
  }

  public synchronized long clusterId() {
    return clusterId;
  }

  /** Fails if this node is of another cluster. */
  public synchronized void joinCluster(long id) throws IOException {
    if (clusterId == NO_CLUSTER) {
      clusterId = id;
    } else if (id != NO_CLUSTER && id != clusterId) {
      throw new IOException("the two nodes have the data of different clusters");
    }
  }

  public synchronized void merge(RosterEntry entry) {
    entries.merge(entry.member().name(), entry, RosterEntry::merge);
  }

  public synchronized List<RosterEntry> entries() {
    return List.copyOf(entries.values());
  }

  public synchronized @Nullable RosterEntry find(String name) {
    return entries.get(name);
  }

  /** Those that have started and not retired, oldest first. */
  public List<Member> active() {
    return entries().stream()
        .filter(entry -> entry.hasJoined() && !entry.retired())
        .sorted(Comparator.comparingLong(RosterEntry::joinedMillis))
        .map(RosterEntry::member)
        .toList();
  }

  /** Its groups then move to other nodes. Throws a refusal that is meant for the operator. */
  public synchronized void retire(String name, long nowMillis) {
    RosterEntry entry = entries.get(name);
    if (entry == null) {
      throw new IllegalArgumentException("The cluster has no node named " + name);
    }
    if (active().contains(entry.member()) && active().size() <= ClusterConfig.FEWEST_NODES) {
      throw new IllegalArgumentException(
          "A cluster needs three nodes. Start another before you remove " + name);
    }
    long changed = Math.max(nowMillis, entry.changedMillis() + 1);
    merge(new RosterEntry(entry.member(), entry.joinedMillis(), changed, true));
  }

  /** Writes it if it has changed. Others may go on using it meanwhile. */
  public void save() throws IOException {
    synchronized (disk) {
      var out = new ByteWriter().number(FORMAT).text(self).number(clusterId());
      entries().forEach(entry -> entry.write(out));
      byte[] bytes = out.toBytes();
      if (!Arrays.equals(bytes, saved)) {
        var whole = new ByteWriter().signed(checksum(bytes)).bytes(bytes);
        disk.writeWhole(DataFolder.ROSTER_FILE, file -> file.write(0, whole.array(), whole.size()));
        saved = bytes;
      }
    }
  }

  private void load() throws IOException {
    String path = disk.describe(DataFolder.ROSTER_FILE);
    try (DiskFile file = disk.read(DataFolder.ROSTER_FILE)) {
      var whole = new ByteReader(file.readFrom(0));
      long checksum = whole.signed();
      saved = whole.bytes();
      if (checksum != checksum(saved)) {
        throw new StoreDamagedException(path + " is damaged.");
      }
    } catch (RuntimeException cutShort) {
      throw new StoreDamagedException(path + " is damaged.");
    }
    var in = new ByteReader(saved);
    if (in.number() != FORMAT) {
      throw new IOException(path + " is of a newer Herald.");
    }
    String owner = in.text();
    if (!owner.equals(self)) {
      throw new IOException("it belongs to the node %s, and this is %s".formatted(owner, self));
    }
    clusterId = in.number();
    while (in.hasMore()) {
      merge(RosterEntry.read(in));
    }
  }

  private static int checksum(byte[] bytes) {
    return RecordFormat.checksum(bytes, 0, bytes.length);
  }
}
