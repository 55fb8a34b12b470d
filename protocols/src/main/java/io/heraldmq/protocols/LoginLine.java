package io.heraldmq.protocols;

import io.heraldmq.protocols.Guesses.Guesser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The logins that wait to be checked, in the order they came. Those that {@link Guesses} slows keep
 * their places, and the others pass them. Any thread may use it.
 */
final class LoginLine {
  static final int MOST_WAITING = 4_096;

  record Place(long number, Guesser guesser, Credentials credentials, Logins.Applicant applicant) {}

  private final Guesses guesses = new Guesses();
  private final NavigableSet<Place> ready = new TreeSet<>(Comparator.comparingLong(Place::number));
  private final NavigableSet<Place> slowed = new TreeSet<>(ready.comparator());
  private final List<Guesser> underWay = new ArrayList<>();

  /** Until then none of the slowed may go, unless a check ends. */
  private long dueMillis = Long.MAX_VALUE;

  /**
   * Returns the one that has to leave, if the line is now too long. That is a slowed one if there
   * is any, so that a guesser cannot keep others out.
   */
  synchronized @Nullable Place join(Place place) {
    if (mayGo(place)) {
      ready.add(place);
    } else {
      slowed.add(place);
    }
    if (ready.size() + slowed.size() <= MOST_WAITING) {
      return null;
    }
    return (slowed.isEmpty() ? ready : slowed).pollLast();
  }

  synchronized void leave(Place place) {
    ready.remove(place);
    slowed.remove(place);
  }

  /** One that may be checked now. It counts as a failure until {@link #onChecked}. */
  synchronized @Nullable Place next() {
    Place next = nowMillis() >= dueMillis ? takeSlowed() : null;
    while (next == null && !ready.isEmpty()) {
      Place first = ready.first();
      ready.remove(first);
      if (mayGo(first)) {
        next = first;
      } else {
        slowed.add(first);
      }
    }
    if (next != null) {
      underWay.add(next.guesser());
    }
    return next;
  }

  synchronized void onChecked(Place place, boolean failed) {
    underWay.remove(place.guesser());
    if (failed) {
      guesses.onFailed(place.guesser());
    } else {
      dueMillis = Long.MIN_VALUE;
    }
  }

  private @Nullable Place takeSlowed() {
    dueMillis = Long.MAX_VALUE;
    for (Iterator<Place> oldestFirst = slowed.iterator(); oldestFirst.hasNext(); ) {
      Place place = oldestFirst.next();
      if (mayGo(place)) {
        oldestFirst.remove();
        // Those behind it have not been looked at.
        dueMillis = Long.MIN_VALUE;
        return place;
      }
    }
    return null;
  }

  /** If not, it notes when to look again. */
  private boolean mayGo(Place place) {
    long nowMillis = nowMillis();
    long waitMillis = guesses.waitMillis(place.guesser(), underWay);
    if (waitMillis > 0) {
      dueMillis = Math.min(dueMillis, nowMillis + waitMillis);
    }
    return waitMillis == 0;
  }

  private static long nowMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
