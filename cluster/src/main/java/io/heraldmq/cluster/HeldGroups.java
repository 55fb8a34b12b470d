package io.heraldmq.cluster;

import io.heraldmq.cluster.members.NodeStatus;
import io.heraldmq.cluster.peer.Call;
import io.heraldmq.cluster.peer.PeerTls;
import io.heraldmq.cluster.peer.Peers;
import io.heraldmq.cluster.raft.GroupFolder;
import io.heraldmq.cluster.raft.GroupMachine;
import io.heraldmq.cluster.raft.Mark;
import io.heraldmq.cluster.raft.Raft;
import io.heraldmq.cluster.raft.RaftView;
import io.heraldmq.cluster.raft.Transfer;
import io.heraldmq.server.FileErrors;
import io.heraldmq.server.Workers;
import io.heraldmq.server.config.ClusterConfig.Member;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.log.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups that have a copy on this node, and how copies come and go. */
final class HeldGroups {
  private static final Logger LOG = LoggerFactory.getLogger(HeldGroups.class);
  private static final long RETRY_SECONDS = 1;

  private record Joining(long term, CompletableFuture<?> done) {}

  final Raft raft;

  private final Node node;
  private final Map<Integer, Group> groups = new ConcurrentSkipListMap<>();
  private final Map<Integer, Joining> joinings = new HashMap<>();
  private final Workers workers = new Workers();

  /** One change at a time, since all copies of a group arrive in one folder. */
  private final Executor changes = workers.add("copy");

  private volatile boolean closing;

  HeldGroups(Node node, @Nullable PeerTls tls) throws IOException {
    this.node = node;
    raft = new Raft(node.cluster, node.config.storeFolder(), tls, this::makeMachine);
  }

  void open() throws IOException {
    raft.start();
    for (Group group : all()) {
      if (group.number >= node.cluster.groups()) {
        throw new IOException(
            "it holds group %d, so groups must be at least %d"
                .formatted(group.number, group.number + 1));
      }
    }
  }

  @Nullable Group find(int number) {
    return groups.get(number);
  }

  Collection<Group> all() {
    return groups.values();
  }

  List<NodeStatus.GroupStatus> statuses() {
    return all().stream().map(Group::status).filter(Objects::nonNull).toList();
  }

  GroupFolder folderOf(int number) {
    return new GroupFolder(node.config.storeFolder(), number);
  }

  /** Begins a group with this node as its only voter. */
  void found(int number, List<Path> seed) throws IOException {
    folderOf(number).found(seed, node.config.limits());
    raft.add(node.roster.clusterId(), number, List.of(node.cluster.self()));
  }

  /**
   * A leader in whose group this node has no vote wants it to get a fresh copy. It asks until the
   * answer is true, and then makes it a voter.
   */
  synchronized boolean join(int number, long term, Member leader) throws IOException {
    Joining joining = joinings.get(number);
    if (joining != null && !joining.done().isDone()) {
      return false;
    }
    if (joining != null && joining.done().isCompletedExceptionally()) {
      joinings.remove(number);
      // Throws, so that the leader hears why.
      joining.done().join();
    }
    RaftView held = raft.group(number);
    if (joining != null && joining.term() == term && held != null && held.isAlive()) {
      return true;
    }
    checkLeader(number, term);
    joinings.put(number, new Joining(term, change(() -> copyAfresh(number, leader))));
    return false;
  }

  /** A leader says that this node has no vote in its group, and is not to get one. */
  synchronized CompletableFuture<?> leave(int number, long term) throws IOException {
    checkLeader(number, term);
    joinings.remove(number);
    return change(
        () -> {
          drop(number);
          LOG.info("This node no longer holds group {}", number);
        });
  }

  /** Ratis wants a copy for a group that has fallen behind the log. It asks until it has one. */
  CompletableFuture<Mark> catchUp(Group group, String leader) {
    RaftView held = group.raft();
    long term = held == null ? -1 : held.term();
    // A new leader does not keep its log for this copy, and may need none.
    BooleanSupplier wanted = () -> held != null && held.term() == term;
    var copied = new CompletableFuture<Mark>();
    changes.execute(
        () -> {
          try {
            if (!group.equals(groups.get(group.number))) {
              throw new IOException("this node has dropped the group");
            }
            copied.complete(fetch(group.number, node.member(leader), wanted));
          } catch (IOException | RuntimeException e) {
            LOG.warn("Could not copy group {}: {}", group.number, Peers.reasonOf(e));
            CompletableFuture.delayedExecutor(RETRY_SECONDS, TimeUnit.SECONDS)
                .execute(() -> copied.completeExceptionally(e));
          }
        });
    return copied;
  }

  private Mark fetch(int number, Member leader, BooleanSupplier wanted) throws IOException {
    LOG.info("Copying group {} from node {}", number, leader.name());
    return Transfer.fetch(
        node.name(),
        request -> {
          checkRunning();
          if (!wanted.getAsBoolean()) {
            throw new IOException("the group has had another election");
          }
          byte[] addressed = new ByteWriter().number(number).bytes(request).toBytes();
          return node.peers.askAndWait(leader, Call.TRANSFER, addressed);
        },
        folderOf(number));
  }

  /** Passes each lead on, so that clients need not wait for an election. */
  void resignAll() {
    closing = true;
    raft.giveUpRemovalsIn(Raft.CLOSE_TIME);
    workers.finish();
    all().stream().map(Group::resign).toList().forEach(CompletableFuture::join);
  }

  void close() {
    try {
      raft.close();
    } catch (IOException e) {
      LOG.warn("Could not close the Raft log: {}", FileErrors.describe(e));
    }
    all().forEach(Group::close);
  }

  /** A leader that has been deposed may not know it, and its idea of the voters is out of date. */
  private void checkLeader(int number, long term) throws IOException {
    RaftView held = raft.group(number);
    Joining joining = joinings.get(number);
    if ((held != null && held.term() > term) || (joining != null && joining.term() > term)) {
      throw new IOException("the group has had another election");
    }
    if (number >= node.cluster.groups()) {
      throw new IOException("its config has only " + node.cluster.groups() + " groups");
    }
  }

  private void checkRunning() throws IOException {
    if (closing) {
      throw new IOException("this node is stopping");
    }
  }

  private void copyAfresh(int number, Member leader) throws IOException {
    drop(number);
    fetch(number, leader, () -> true);
    node.roster.save();
    raft.add(node.roster.clusterId(), number, List.of());
  }

  private void drop(int number) throws IOException {
    Group group = groups.remove(number);
    if (group != null) {
      group.resign().join();
      raft.remove(node.roster.clusterId(), number);
      group.close();
    }
    folderOf(number).delete();
  }

  private CompletableFuture<?> change(Worker.Task task) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            // The change before may have been given up half way.
            checkRunning();
            task.run();
            node.speak(true);
          } catch (IOException e) {
            throw new CompletionException(e);
          }
        },
        changes);
  }

  private GroupMachine makeMachine(int number) {
    var group = new Group(node, number, folderOf(number));
    groups.put(number, group);
    return group.machine;
  }
}
