package io.heraldmq.engine.advisory;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.Message;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.store.Body;
import io.heraldmq.store.Cursor;
import it.unimi.dsi.fastutil.longs.LongArrayFIFOQueue;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's advisories. It is live, or else catching up from the history: when it resumes,
 * and when the subscriber has fallen so far behind that live advisories would only pile up.
 */
public final class Feed {
  // A portion of the history. The next is read when this one has gone out.
  private static final long PORTION_BYTES = 256 << 10;
  private static final int PORTION_READS = 1_024;

  final Topics topics;

  /** Whether it asked for the history, and so also gets what is recorded but not announced. */
  final boolean readsHistory;

  private final Advisories advisories;
  private final History history;
  private final Mailbox mailbox;
  private final @Nullable Selector selector;
  private final boolean durable;

  /** If durable: for each advisory in the mailbox, where to resume if it is the oldest there. */
  private final LongArrayFIFOQueue resumePoints = new LongArrayFIFOQueue();

  private long resumePointsDropped;
  private boolean live = true;
  private boolean closed;

  /** Whether {@link #readPortion} is due to run, in the next turn or when the disk has answered. */
  private boolean reading;

  /** While catching up, the events up to this one have been dealt with. */
  private long position;

  private long trafficMissed;
  private History.@Nullable Volume volume;
  private @Nullable Cursor cursor;

  Feed(
      Advisories advisories,
      Mailbox mailbox,
      Topics topics,
      @Nullable Selector selector,
      boolean durable,
      boolean readsHistory) {
    this.advisories = advisories;
    this.mailbox = mailbox;
    this.topics = topics;
    this.selector = selector;
    this.durable = durable;
    this.readsHistory = readsHistory;
    history = advisories.history();
  }

  /** Of a durable one: every event up to this is acknowledged, or was not for this subscriber. */
  public long resumePoint() {
    if (!resumePoints.isEmpty()) {
      return resumePoints.firstLong();
    }
    return live ? history.latest() : position;
  }

  /** Call it when advisories have left the mailbox. */
  public void onSettled() {
    if (durable) {
      for (long settled = mailbox.backlog().removedFromFront(0);
          resumePointsDropped < settled;
          resumePointsDropped++) {
        resumePoints.dequeueLong();
      }
    }
  }

  public void close() {
    closed = true;
    advisories.remove(this);
  }

  void offerState(Message advisory) {
    if (selects(advisory)) {
      add(new Body(advisory), history.latest());
    }
  }

  /** Counts a traffic event as missed, if it can tell so without the advisory being built. */
  boolean missesTraffic() {
    if (live || selector != null) {
      return false;
    }
    trafficMissed++;
    return true;
  }

  /** Offers the advisory of the latest event. */
  void offerLive(Body advisory, boolean recorded) {
    if ((recorded && !live) || !selects(requireNonNull(advisory.message()))) {
      return;
    }
    if (live && mailbox.backlog().transientBytes() > advisories.mostMailboxBytes()) {
      catchUpAfter(history.latest() - 1);
    }
    if (live) {
      add(advisory, history.latest() - 1);
    } else if (!recorded) {
      trafficMissed++;
    }
  }

  /** Starts with the recorded events after this one. */
  void resumeAfter(long sequence) {
    long latest = history.latest();
    if (sequence > latest) {
      position = latest;
      tellLost(
          sequence - latest,
          latest,
          "the selector is ahead of the broker's numbering, which restarts with an empty store");
    } else {
      catchUpAfter(Math.max(0, sequence));
    }
  }

  /** Call it each turn while it is catching up. */
  void continueCatchingUp() {
    if (!reading && mailbox.backlog().waitingCount() == 0) {
      reading = true;
      mailbox.later(this::readPortion);
    }
  }

  private void catchUpAfter(long sequence) {
    live = false;
    position = sequence;
    advisories.onBehind(this);
  }

  private void readPortion() {
    long fullBytes = mailbox.backlog().transientBytes() + PORTION_BYTES;
    for (int reads = 0; reads < PORTION_READS && !closed && !live; reads++) {
      if (mailbox.backlog().transientBytes() >= fullBytes) {
        break;
      }
      if (!readNext()) {
        return;
      }
    }
    reading = false;
  }

  /** False if it has to wait for the disk. */
  private boolean readNext() {
    if (volume == null || cursor == null) {
      openNextVolume();
      return true;
    }
    Cursor.Step step = cursor.find(this::onLoaded);
    if (step == Cursor.Step.FOUND) {
      offerRecorded(cursor.message());
      cursor.skip();
    } else if (step == Cursor.Step.END) {
      // A volume that was dropped under the cursor also ends, but has not been dealt with.
      if (history.lossAfter(position, topics.families()).count() == 0) {
        position = Math.max(position, volume.tally.last(topics.families()));
      }
      volume = null;
      cursor = null;
    }
    return step != Cursor.Step.LOADING;
  }

  private void onLoaded() {
    reading = false;
    continueCatchingUp();
  }

  private void openNextVolume() {
    History.Loss loss = history.lossAfter(position, topics.families());
    if (loss.count() > 0) {
      tellLost(loss.count(), loss.upTo(), "the history no longer goes back that far");
      position = loss.upTo();
    }
    volume = history.volumeAfter(position, topics.families());
    if (volume == null) {
      goLive();
    } else {
      cursor = volume.backlog.followingCursor();
    }
  }

  private void offerRecorded(Message recorded) {
    long sequence = AdvisoryMessages.sequenceOf(recorded);
    if (sequence <= position) {
      return;
    }
    if (topics.matches(recorded.destination())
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
    advisories.onLive(this);
  }

  /** The notice passes any selector: it is about the subscription, not about the broker. */
  private void tellLost(long count, long upTo, String reason) {
    Message notice =
        advisories.messages().lost(topics.name(), count, upTo, reason, advisories.nowMillis());
    add(new Body(notice), position);
  }

  private boolean selects(Message advisory) {
    return selector == null || selector.matches(advisory, 0);
  }

  private void add(Body advisory, long resumePoint) {
    if (durable) {
      resumePoints.enqueue(resumePoint);
    }
    mailbox.add(advisory, advisories.gate());
  }
}
