package io.heraldmq.protocols;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Slows the guessing of passwords. Only failures count, and only against the host that they came
 * from, so nobody can lock a user out from elsewhere. Any thread may use it.
 */
public final class Guesses {
  /** So many failures are free, and one is forgiven in each period. */
  private record Rate(int burst, long periodMillis) {}

  /** What a failure counts against. */
  record Guesser(String host, String hostAndName) {
    static Guesser of(String address, @Nullable String userName) {
      String host = hostOf(address);
      return new Guesser(host, keyOf(host, userName));
    }
  }

  private static final Rate FOR_ONE_NAME = new Rate(10, 1_000);
  private static final Rate FOR_ALL_NAMES = new Rate(100, 100);
  private static final int MOST_REMEMBERED = 10_000;
  private static final int COMPARED_NAME_LENGTH = 100;

  /** When each key's failures will all have been forgiven. The longest untouched comes first. */
  private final Map<String, Long> forgivenMillis = new LinkedHashMap<>();

  /** How long such a login must wait before it is checked; 0 if it need not. */
  public synchronized long waitMillis(String address, @Nullable String userName) {
    return forgivenMillis.isEmpty() ? 0 : waitMillis(Guesser.of(address, userName), List.of());
  }

  /** The same, supposing that the checks under way all fail. */
  synchronized long waitMillis(Guesser guesser, List<Guesser> underWay) {
    int ofHost = 0;
    int ofName = 0;
    for (Guesser other : underWay) {
      ofHost += other.host().equals(guesser.host()) ? 1 : 0;
      ofName += other.equals(guesser) ? 1 : 0;
    }
    return Math.max(
        waitMillis(guesser.host(), FOR_ALL_NAMES, ofHost),
        waitMillis(guesser.hostAndName(), FOR_ONE_NAME, ofName));
  }

  public void onFailed(String address, @Nullable String userName) {
    onFailed(Guesser.of(address, userName));
  }

  synchronized void onFailed(Guesser guesser) {
    count(guesser.host(), FOR_ALL_NAMES);
    count(guesser.hostAndName(), FOR_ONE_NAME);
  }

  private long waitMillis(String key, Rate rate, int underWay) {
    return Math.max(0, debtMillis(key) - (rate.burst() - 1 - underWay) * rate.periodMillis());
  }

  private void count(String key, Rate rate) {
    long debtMillis = debtMillis(key) + rate.periodMillis();
    forgivenMillis.remove(key);
    forgivenMillis.put(key, nowMillis() + debtMillis);
    if (forgivenMillis.size() > MOST_REMEMBERED) {
      forgivenMillis.remove(forgivenMillis.keySet().iterator().next());
    }
  }

  private long debtMillis(String key) {
    Long forgiven = forgivenMillis.get(key);
    return forgiven == null ? 0 : Math.max(0, forgiven - nowMillis());
  }

  private static String hostOf(String address) {
    return address.replaceFirst("^tcp://(.*):\\d+$", "$1").replaceFirst("^jmx://", "");
  }

  /** A directory may ignore case and the spaces around a name. */
  private static String keyOf(String host, @Nullable String userName) {
    String name = userName == null ? "" : userName.strip().toLowerCase(Locale.ROOT);
    return host + " " + name.substring(0, Math.min(name.length(), COMPARED_NAME_LENGTH));
  }

  private static long nowMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
