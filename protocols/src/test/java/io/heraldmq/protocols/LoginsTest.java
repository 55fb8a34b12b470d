package io.heraldmq.protocols;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.security.auth.login.LoginException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoginsTest {
  private static final String PROVEN = "proven";
  private static final String REFUSED = "refused";
  private static final String WRONG = "wrong";

  private final CompletableFuture<Identity> directory = new CompletableFuture<>();
  private final EngineLoop loop = new EngineLoop(directory::completeExceptionally);
  private final Logins logins = new Logins(loop, new SlowDirectory());

  @AfterEach
  void stop() {
    directory.cancel(false);
    logins.shutDown();
    loop.shutDown();
  }

  @Test
  void thosePastTheWaitingLineAreDismissedAndTheOthersGetIn() throws Exception {
    List<CompletableFuture<String>> outcomes = new ArrayList<>();
    for (int i = 0; i < 4_200; i++) {
      outcomes.add(logIn());
    }
    assertThat(outcomes.get(4_199).get(30, SECONDS)).contains("4096 other logins are waiting");

    directory.complete(Identity.UNCHECKED);

    int proven = 0;
    for (CompletableFuture<String> outcome : outcomes) {
      proven += outcome.get(30, SECONDS).equals(PROVEN) ? 1 : 0;
    }
    // Two to eight have a thread, and do not wait.
    assertThat(proven - 4_096).isBetween(2, 8);
    assertThat(logIn().get(30, SECONDS)).isEqualTo(PROVEN);
  }

  @Test
  void slowedLoginsCountAgainstTheLineAndKeepNobodyElseOut() throws Exception {
    directory.complete(Identity.UNCHECKED);
    failTimes(10);
    List<CompletableFuture<String>> guesses = new ArrayList<>();
    for (int i = 0; i < 4_300; i++) {
      guesses.add(logIn("eve", WRONG));
    }

    assertThat(logIn().get(30, SECONDS)).isEqualTo(PROVEN);

    assertThat(guesses.stream().filter(guess -> !guess.isDone()).count())
        .isLessThanOrEqualTo(4_096 + 8);
    assertThat(guesses).anyMatch(guess -> guess.getNow("").contains("4096 other logins"));
  }

  @Test
  void theLastFreeGuessIsNotMadeOnEveryThreadAtOnce() throws Exception {
    long startNanos = System.nanoTime();
    failTimes(9);
    CompletableFuture<String> tenth = logIn("eve", "slow to check");
    CompletableFuture<String> eleventh = logIn("eve", WRONG);

    assertThat(eleventh.get(30, SECONDS)).isEqualTo(REFUSED);
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
        .isGreaterThan(Duration.ofMillis(990));
    assertThat(tenth).isNotDone();
  }

  @Test
  void thoseWhoLeftTakeNoPlaceInTheLine() throws Exception {
    for (int i = 0; i < 4_200; i++) {
      var visitor = new Visitor(new CompletableFuture<>());
      loop.execute(() -> logins.check(new Credentials("ada", "a", false, List.of()), visitor));
      if (i >= 8) {
        loop.execute(() -> logins.forget(visitor));
      }
    }
    CompletableFuture<String> outcome = logIn();
    loop.execute(() -> directory.complete(Identity.UNCHECKED));

    assertThat(outcome.get(30, SECONDS)).isEqualTo(PROVEN);
  }

  private void failTimes(int count) throws Exception {
    for (int i = 0; i < count; i++) {
      assertThat(logIn("eve", WRONG).get(30, SECONDS)).isEqualTo(REFUSED);
    }
  }

  private CompletableFuture<String> logIn() {
    return logIn("ada", "a");
  }

  private CompletableFuture<String> logIn(String user, String password) {
    var outcome = new CompletableFuture<String>();
    var credentials = new Credentials(user, password, false, List.of());
    loop.execute(() -> logins.check(credentials, new Visitor(outcome)));
    return outcome;
  }

  private final class SlowDirectory implements Authenticator {
    @Override
    public Identity authenticate(Credentials credentials) throws LoginException {
      if (WRONG.equals(credentials.password())) {
        throw new LoginException(REFUSED);
      }
      return directory.join();
    }

    @Override
    public Optional<Set<String>> groupsOf(String userName) {
      return Optional.empty();
    }
  }

  private record Visitor(CompletableFuture<String> outcome) implements Logins.Applicant {
    @Override
    public String address() {
      return "tcp://127.0.0.1:50000";
    }

    @Override
    public void onProven(Identity identity) {
      outcome.complete(PROVEN);
    }

    @Override
    public void onRefused(String reason) {
      outcome.complete(reason);
    }

    @Override
    public void onDismissed(String reason) {
      outcome.complete(reason);
    }
  }
}
