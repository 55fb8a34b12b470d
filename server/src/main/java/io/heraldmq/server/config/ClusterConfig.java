package io.heraldmq.server.config;

import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * This node's part in a cluster.
 *
 * @param members the first of them founds the cluster
 * @param replicas how many nodes hold each group, if there are that many
 * @param electionMillis how long a leader may be silent before another is chosen, at least
 * @param logBytes how much Raft log each group keeps for a node that is away
 * @param key null only if every member is on loopback
 */
public record ClusterConfig(
    Member self,
    List<Member> members,
    int groups,
    int replicas,
    long electionMillis,
    long logBytes,
    @Nullable Key key,
    List<Sharding> shardings) {

  /** The least that leaves a majority when one is lost. */
  public static final int FEWEST_NODES = 3;

  /** Raft has its port, and the nodes' other traffic the next. */
  public record Member(String name, String host, int port) {
    public String raftAddress() {
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    public int peerPort() {
      return port + 1;
    }
  }

  /** The one key pair that all nodes have, and by which they know each other. */
  public record Key(KeyManager manager, X509Certificate certificate) {}

  /** The name may have wildcards. */
  public record Sharding(String queue, int shards) {}
}
