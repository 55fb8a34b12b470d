package io.heraldmq.protocols;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Guesses.Guesser;
import io.heraldmq.protocols.LoginLine.Place;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.security.auth.login.LoginException;

/**
 * Checks credentials on threads of its own, since a hash or a directory takes its time. Use it on
 * the engine thread, where it also answers.
 */
public final class Logins {
  private static final int THREADS =
      Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors() / 2));
  private static final long LOOK_AGAIN_MILLIS = 50;

  /** A connection that wants to log in. */
  public interface Applicant {
    /** Where it connects from. */
    String address();

    void onProven(Identity identity);

    /** The credentials are not good. The reason is for the log only. */
    void onRefused(String reason);

    /** The connection must end, but its client is welcome to try again. */
    void onDismissed(String reason);
  }

  private final EngineLoop loop;
  private final ThreadPoolExecutor checkers =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(THREADS),
          new DefaultThreadFactory("herald-login", true),
          // Each task empties the line, so more than one for each thread would add nothing.
          new ThreadPoolExecutor.DiscardPolicy());
  private final LoginLine line = new LoginLine();
  private final Map<Applicant, Place> waiting = new HashMap<>();
  private final Map<Applicant, String> userNames = new HashMap<>();
  private volatile Authenticator authenticator;
  private long arrivals;
  private boolean willLookAgain;

  public Logins(EngineLoop loop, Authenticator authenticator) {
    this.loop = loop;
    this.authenticator = authenticator;
    checkers.allowCoreThreadTimeOut(true);
  }

  public void check(Credentials credentials, Applicant applicant) {
    Guesser guesser = Guesser.of(applicant.address(), credentials.userName());
    enter(new Place(arrivals++, guesser, credentials, applicant));
  }

  /** Its connection has ended. */
  public void forget(Applicant applicant) {
    userNames.remove(applicant);
    Place place = waiting.remove(applicant);
    if (place != null) {
      line.leave(place);
    }
  }

  /** Also dismisses those who are no longer users, or no longer in one of their groups. */
  public void replace(Authenticator next) {
    Authenticator previous = authenticator;
    authenticator = next;
    for (var login : List.copyOf(userNames.entrySet())) {
      Optional<Set<String>> before = previous.groupsOf(login.getValue());
      Optional<Set<String>> now = next.groupsOf(login.getValue());
      if (before.isPresent() && (now.isEmpty() || !now.get().containsAll(before.get()))) {
        String loss = now.isEmpty() ? "was removed" : "was taken out of a group";
        login.getKey().onDismissed("its user " + login.getValue() + " " + loss);
      }
    }
  }

  /** From any thread. It does not wait, since a login module may hang. */
  public void shutDown() {
    checkers.shutdownNow();
  }

  private void enter(Place place) {
    waiting.put(place.applicant(), place);
    Place surplus = line.join(place);
    wakeChecker();
    if (surplus != null) {
      waiting.remove(surplus.applicant(), surplus);
      surplus
          .applicant()
          .onDismissed(LoginLine.MOST_WAITING + " other logins are waiting to be checked");
    }
  }

  /** And does so again while any login waits, since time alone lets a slowed one go. */
  private void wakeChecker() {
    var unused = checkers.submit(this::checkAll);
    if (!willLookAgain) {
      willLookAgain = true;
      loop.executeAfter(
          LOOK_AGAIN_MILLIS,
          () -> {
            willLookAgain = false;
            if (!waiting.isEmpty()) {
              wakeChecker();
            }
          });
    }
  }

  private void checkAll() {
    while (!checkers.isShutdown()) {
      Place place = line.next();
      if (place == null) {
        return;
      }
      Authenticator asked = authenticator;
      Runnable answer = ask(asked, place);
      loop.executeAfterInput(() -> conclude(asked, place, answer));
    }
  }

  private Runnable ask(Authenticator asked, Place place) {
    Applicant applicant = place.applicant();
    boolean failed = false;
    try {
      Identity identity = asked.authenticate(place.credentials());
      return () -> admit(applicant, identity);
    } catch (LoginException e) {
      failed = true;
      return () -> applicant.onRefused(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      return () -> applicant.onRefused("the check failed with " + e.getClass().getName());
    } finally {
      line.onChecked(place, failed);
    }
  }

  private void conclude(Authenticator asked, Place place, Runnable answer) {
    if (!waiting.remove(place.applicant(), place)) {
      return;
    }
    if (asked == authenticator) {
      answer.run();
    } else {
      // The users were replaced meanwhile.
      enter(place);
    }
  }

  private void admit(Applicant applicant, Identity identity) {
    if (identity.name() != null) {
      userNames.put(applicant, identity.name());
    }
    applicant.onProven(identity);
  }
}
