package io.heraldmq.cluster.members;

import io.heraldmq.server.config.ClusterConfig.Member;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;

/**
 * What is known of one node.
 *
 * @param joinedMillis when it first started, which gives the nodes their order
 * @param changedMillis of two entries for a name, the later says where it is and if it has retired
 */
public record RosterEntry(Member member, long joinedMillis, long changedMillis, boolean retired) {
  private static final long NEVER = Long.MAX_VALUE;

  /** For a member that so far only a config file has named. */
  static RosterEntry unheardOf(Member member) {
    return new RosterEntry(member, NEVER, 0, false);
  }

  boolean hasJoined() {
    return joinedMillis != NEVER;
  }

  RosterEntry merge(RosterEntry other) {
    RosterEntry later = other.changedMillis > changedMillis ? other : this;
    long joined = Math.min(joinedMillis, other.joinedMillis);
    return new RosterEntry(later.member, joined, later.changedMillis, later.retired);
  }

  void write(ByteWriter out) {
    out.text(member.name()).text(member.host()).number(member.port());
    out.number(joinedMillis).number(changedMillis).flag(retired);
  }

  static RosterEntry read(ByteReader in) {
    var member = new Member(in.text(), in.text(), in.smallNumber());
    return new RosterEntry(member, in.number(), in.number(), in.flag());
  }
}
