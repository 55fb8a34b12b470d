package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.Cursor;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import org.jspecify.annotations.Nullable;

/** Which consumer of a queue each message group stays with. */
final class Groups {
  static final long NONE = 0;

  // Past this, the groups that have rested longest may move to another consumer.
  private static final int MOST_REMEMBERED = 100_000;
  private static final long NOTHING_SKIPPED = -1;

  private static final class Claim {
    final Attachment owner;
    @Nullable Delivery lastDelivery;

    /** The rank of the last message that others have passed and the owner has yet to take. */
    long lastSkipped = NOTHING_SKIPPED;

    Claim(Attachment owner) {
      this.owner = owner;
    }
  }

  private final Long2ObjectLinkedOpenHashMap<Claim> claims = new Long2ObjectLinkedOpenHashMap<>(0);
  private final Runnable rewindAll;

  /** Once a group is free, its skipped messages must be found before its later ones. */
  Groups(Runnable rewindAll) {
    this.rewindAll = rewindAll;
  }

  /** 64 bits of the name, so that the index can tell groups apart without reading messages. */
  static long keyOf(@Nullable String groupId) {
    if (groupId == null) {
      return NONE;
    }
    long hash = groupId.length();
    for (int i = 0; i < groupId.length(); i++) {
      hash = HashCommon.murmurHash3(hash + 1 + groupId.charAt(i));
    }
    return hash == NONE ? 1 : hash;
  }

  /** Whether the entry at the cursor is another consumer's. If so, the caller must skip it. */
  boolean isOthers(Cursor cursor, Attachment asker) {
    Claim claim = claims.isEmpty() ? null : claims.get(cursor.group());
    if (claim == null || claim.owner.equals(asker)) {
      return false;
    }
    claim.lastSkipped = Math.max(claim.lastSkipped, cursor.rank());
    return true;
  }

  boolean isUnclaimed(long group) {
    return group != NONE && !claims.containsKey(group);
  }

  /** Notes a delivery to the group's owner. A sequence number below zero closes the group. */
  void onDelivered(long group, long rank, int groupSequence, Attachment owner, Delivery delivery) {
    Claim claim = claims.getAndMoveToLast(group);
    if (claim == null) {
      claim = new Claim(owner);
      claims.put(group, claim);
    }
    claim.lastDelivery = delivery;
    if (claim.lastSkipped == rank) {
      claim.lastSkipped = NOTHING_SKIPPED;
    }
    if (groupSequence < 0) {
      claims.remove(group);
      if (claim.lastSkipped != NOTHING_SKIPPED) {
        rewindAll.run();
      }
    }
    forgetRested();
  }

  void onLeft(Attachment owner) {
    boolean skipped =
        claims.values().stream()
            .anyMatch(claim -> claim.owner.equals(owner) && claim.lastSkipped != NOTHING_SKIPPED);
    claims.values().removeIf(claim -> claim.owner.equals(owner));
    if (skipped) {
      rewindAll.run();
    }
  }

  private void forgetRested() {
    // Two looks for each new group, so the table shrinks back even if some are still busy.
    for (int looks = 0; looks < 2 && claims.size() > MOST_REMEMBERED; looks++) {
      long oldest = claims.firstLongKey();
      Claim claim = claims.getAndMoveToLast(oldest);
      if (claim.lastSkipped == NOTHING_SKIPPED && requireNonNull(claim.lastDelivery).settled) {
        claims.remove(oldest);
      }
    }
  }
}
