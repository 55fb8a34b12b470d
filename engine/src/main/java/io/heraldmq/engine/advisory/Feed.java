package io.heraldmq.engine.advisory;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.Message;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Body;
import io.heraldmq.store.Cursor;
import it.unimi.dsi.fastutil.longs.LongArrayFIFOQueue;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's advisories. It is live, or else catching up from the history: when it resumes,
 * and when the subscriber has fallen so far behind that live advisories would only pile up.
 */
public final class Feed {
  private static final long MOST_WAITING_BYTES = 64 << 20;
  private static final long CATCH_UP_BYTES = 1 << 20;
  private static final int READS_PER_TURN = 1_024;

  private final Advisories advisories;
  private final History history;
  private final Mailbox mailbox;
  private final Destination subscribed;
  private final List<DestinationPattern> patterns;
  private final @Nullable Selector selector;
  private final long mostWaitingBytes;
  private final Runnable continueCatchingUp = this::continueCatchingUp;

  /** Whether it asked for the history, and so also gets what is recorded but not announced. */
  private final boolean readsHistory;

  /** For each advisory in the mailbox, where to resume if it is the oldest unacknowledged. */
  private final LongArrayFIFOQueue resumePoints = new LongArrayFIFOQueue();

  private long resumePointsDropped;
  private boolean live = true;
  private boolean closed;
  private boolean turnBooked;

  /** While catching up, the events up to this one have been dealt with. */
  private long position;

  private long trafficMissed;
  private History.@Nullable Volume volume;
  private @Nullable Cursor cursor;

  Feed(
      Advisories advisories,
      Mailbox mailbox,
      Destination subscribed,
      List<DestinationPattern> patterns,
      @Nullable Selector selector,
      boolean readsHistory) {
    this.advisories = advisories;
    this.mailbox = mailbox;
    this.subscribed = subscribed;
    this.patterns = patterns;
    this.selector = selector;
    this.readsHistory = readsHistory;
    history = advisories.history();
    mostWaitingBytes = Math.min(MOST_WAITING_BYTES, advisories.spillLimitBytes() / 8);
  }

  /** Every event up to this one is acknowledged, or was not for this subscriber. */
  public long resumePoint() {
    if (!resumePoints.isEmpty()) {
      return resumePoints.firstLong();
    }
    return live ? history.latest() : position;
  }

  /** Call it when advisories have left the mailbox. */
  public void onSettled() {
    for (long settled = mailbox.backlog().removedFromFront(0);
        resumePointsDropped < settled;
        resumePointsDropped++) {
      resumePoints.dequeueLong();
    }
    if (!live) {
      bookTurn();
    }
  }

  public void close() {
    closed = true;
    advisories.remove(this);
  }

  Set<Family> families() {
    Set<Family> families = EnumSet.noneOf(Family.class);
    patterns.forEach(pattern -> families.addAll(AdvisoryNames.familiesOf(pattern)));
    return families;
  }

  boolean matches(Destination topic) {
    for (DestinationPattern pattern : patterns) {
      if (pattern.matches(topic)) {
        return true;
      }
    }
    return false;
  }

  boolean readsHistory() {
    return readsHistory;
  }

  void offerState(Message advisory) {
    if (selects(advisory)) {
      add(new Body(advisory), history.latest());
    }
  }

  /** Offers the advisory of the latest event. */
  void offerLive(Body advisory, boolean recorded) {
    if (!selects(requireNonNull(advisory.message()))) {
      return;
    }
    if (live && mailbox.backlog().transientBytes() > mostWaitingBytes) {
      catchUpAfter(history.latest() - 1);
    }
    if (live) {
      add(advisory, history.latest() - 1);
    } else if (!recorded) {
      trafficMissed++;
    }
  }

  void catchUpAfter(long sequence) {
    live = false;
    position = Math.max(0, sequence);
    bookTurn();
  }

  private void bookTurn() {
    if (!turnBooked) {
      turnBooked = true;
      mailbox.later(
          () -> {
            turnBooked = false;
            continueCatchingUp();
          });
    }
  }

  private void continueCatchingUp() {
    for (int reads = 0; !closed && !live; reads++) {
      if (mailbox.backlog().transientBytes() > Math.min(CATCH_UP_BYTES, mostWaitingBytes)
          && mailbox.backlog().waitingCount() > 0) {
        return;
      }
      if (reads == READS_PER_TURN) {
        bookTurn();
        return;
      }
      if (readNext() == Cursor.Step.LOADING) {
        return;
      }
    }
  }

  private Cursor.Step readNext() {
    long forgotten = history.forgottenUpTo();
    if (position < forgotten) {
      tellLost(forgotten - position, forgotten, "the history no longer goes back that far");
      position = forgotten;
      cursor = null;
    }
    if (cursor == null) {
      open(history.volumeAfter(position));
    }
    Cursor reading = cursor;
    Cursor.Step step = reading == null ? Cursor.Step.END : reading.find(continueCatchingUp);
    if (reading != null && step == Cursor.Step.FOUND) {
      offerRecorded(reading.message());
      reading.skip();
    } else if (step == Cursor.Step.END) {
      History.Volume next = volume == null ? null : history.following(volume);
      open(next);
      if (next == null) {
        goLive();
      } else {
        position = Math.max(position, next.after);
      }
    }
    return step;
  }

  private void open(History.@Nullable Volume next) {
    volume = next;
    cursor = next == null ? null : next.backlog.followingCursor();
  }

  private void offerRecorded(Message recorded) {
    long sequence = AdvisoryMessages.sequenceOf(recorded);
    if (sequence <= position) {
      return;
    }
    if (matches(recorded.destination())
        && selects(recorded)
        && (readsHistory || advisories.wasAnnounced(recorded))) {
      add(new Body(advisories.messages().again(recorded)), sequence - 1);
    }
    position = sequence;
  }

  private void goLive() {
    if (trafficMissed > 0) {
      position = history.latest();
      tellLost(trafficMissed, position, "the subscriber was behind, and traffic is not recorded");
      trafficMissed = 0;
    }
    live = true;
  }

  /** The notice passes any selector: it is about the subscription, not about the broker. */
  private void tellLost(long count, long upTo, String reason) {
    Message notice =
        advisories.messages().lost(subscribed, count, upTo, reason, advisories.nowMillis());
    add(new Body(notice), position);
  }

  private boolean selects(Message advisory) {
    return selector == null || selector.matches(advisory, 0);
  }

  private void add(Body advisory, long resumePoint) {
    resumePoints.enqueue(resumePoint);
    mailbox.add(advisory, advisories.gate());
  }
}
