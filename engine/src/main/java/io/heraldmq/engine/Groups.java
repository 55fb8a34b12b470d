package io.heraldmq.engine;

import io.heraldmq.store.Cursor;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which consumer of a queue each message group stays with. */
final class Groups implements Forgetful {
  static final long NONE = 0;

  private static final long NOTHING_SKIPPED = -1;

  // A claim, its place in the table, and what is left of its last delivery.
  private static final int CLAIM_BYTES = 240;

  private static final class Claim {
    final Attachment owner;
    Delivery lastDelivery;

    /** The rank of the last message that others have passed and the owner has yet to take. */
    long lastSkipped = NOTHING_SKIPPED;

    Claim(Attachment owner, Delivery firstDelivery) {
      this.owner = owner;
      lastDelivery = firstDelivery;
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
      claim = new Claim(owner, delivery);
      claims.put(group, claim);
    }
    claim.lastDelivery = delivery;
    // An owner with a selector may have left some of them behind.
    if (rank >= claim.lastSkipped && owner.selector == null) {
      claim.lastSkipped = NOTHING_SKIPPED;
    }
    if (groupSequence < 0) {
      claims.remove(group);
      if (claim.lastSkipped != NOTHING_SKIPPED) {
        rewindAll.run();
      }
    }
  }

  int count() {
    return claims.size();
  }

  @Nullable Attachment ownerOf(long group) {
    Claim claim = claims.get(group);
    return claim == null ? null : claim.owner;
  }

  /** Frees the group with this name, or else all of them. */
  void release(@Nullable String groupId) {
    Claim named = claims.get(keyOf(groupId));
    release(claim -> groupId == null || claim.equals(named), claims.size());
  }

  void onLeft(Attachment owner) {
    release(claim -> claim.owner.equals(owner), claims.size());
  }

  @Override
  public long heapBytes() {
    return (long) claims.size() * CLAIM_BYTES;
  }

  /** Only groups with nothing in flight, since those can move without a change of order. */
  @Override
  public void forgetOlderHalf() {
    release(claim -> claim.lastDelivery.settled, claims.size() / 2);
  }

  /** Frees up to so many groups, those that have rested longest first. */
  private void release(Predicate<Claim> which, int most) {
    boolean skipped = false;
    Iterator<Claim> oldestFirst = claims.values().iterator();
    for (int left = most; left > 0 && oldestFirst.hasNext(); ) {
      Claim claim = oldestFirst.next();
      if (which.test(claim)) {
        oldestFirst.remove();
        skipped |= claim.lastSkipped != NOTHING_SKIPPED;
        left--;
      }
    }
    claims.trim(2 * claims.size());
    if (skipped) {
      rewindAll.run();
    }
  }
}
