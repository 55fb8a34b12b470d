package io.heraldmq.cluster.raft;

import io.heraldmq.server.config.ClusterConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Herald departs from Ratis's defaults. */
final class RaftSettings {
  private RaftSettings() {}

  static RaftProperties of(ClusterConfig config, Path folder) {
    var raft = new RaftProperties();
    RaftServerConfigKeys.setStorageDir(raft, List.of(folder.toFile()));
    RaftConfigKeys.Rpc.setType(raft, new SyncedReplies());
    GrpcConfigKeys.Server.setHost(raft, config.self().host());
    GrpcConfigKeys.Server.setPort(raft, config.self().port());

    Rpc.setTimeoutMin(raft, millis(config.electionMillis()));
    Rpc.setTimeoutMax(raft, millis(config.electionMillis() * 5 / 3));
    LeaderElection.setLeaderStepDownWaitTime(raft, millis(config.electionMillis()));
    // A group begins with its founder alone, and gets all its other members at once.
    LeaderElection.setMemberMajorityAdd(raft, true);
    // A node that was frozen for a minute would otherwise close for good.
    RaftServerConfigKeys.setCloseThreshold(raft, TimeDuration.valueOf(3_650, TimeUnit.DAYS));
    RaftServerConfigKeys.setStagingTimeout(raft, millis(15_000));
    RaftServerConfigKeys.RetryCache.setExpiryTime(raft, millis(2_000));

    // With it, a follower confirms a resend that begins where a pending one does, whatever it
    // holds.
    Log.setAppendEntriesComposeEnabled(raft, false);
    // One thread then keeps the appends in order.
    RaftServerConfigKeys.ThreadPool.setServerCached(raft, false);
    RaftServerConfigKeys.ThreadPool.setServerSize(raft, 1);

    Log.Appender.setWaitTimeMin(raft, TimeDuration.ZERO);
    Log.Appender.setRetryPolicy(raft, "10ms,10, 250ms," + Integer.MAX_VALUE);
    Log.Appender.setBufferByteLimit(raft, SizeInBytes.valueOf(2L * Parts.PART_BYTES));
    // Entries that only note the commit index would double the syncs.
    Log.setLogMetadataEnabled(raft, false);
    Log.setWriteBufferSize(raft, SizeInBytes.valueOf(3L * Parts.PART_BYTES));
    Log.setQueueByteLimit(raft, SizeInBytes.valueOf("16MB"));
    Log.setSegmentSizeMax(raft, SizeInBytes.valueOf("4MB"));
    // It allocates by writing zeros, which a larger stretch would send to the disk as well.
    Log.setPreallocatedSize(raft, SizeInBytes.valueOf("64KB"));
    Log.setSegmentCacheNumMax(raft, 2);
    Log.setSegmentCacheSizeMax(raft, SizeInBytes.valueOf("12MB"));
    Log.setPurgeGap(raft, 1);

    // The store is its own snapshot, and its files change while they are sent: see Transfer.
    Log.Appender.setInstallSnapshotEnabled(raft, false);
    Snapshot.setTriggerWhenStopEnabled(raft, false);
    Snapshot.setTriggerWhenRemoveEnabled(raft, false);
    return raft;
  }

  private static TimeDuration millis(long millis) {
    return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
  }
}
