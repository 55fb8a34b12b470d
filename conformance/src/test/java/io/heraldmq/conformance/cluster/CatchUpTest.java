package io.heraldmq.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatchUpTest extends ClusterScenarios {
  @Test
  void aNodeThatMissedMoreThanTheLogKeepsGetsACopy() throws Exception {
    members.attributes = "logLimit='1mb'";
    start("a", "b", "c");
    awaitSettled();
    String away = follower();
    stop(away);

    send(leader(), "large", 1, 8, 3 << 20);
    await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(() -> nodes.keySet().stream().noneMatch(this::hasStartOfLog));
    start(away);
    // With only these two up, nothing is confirmed until the one that was away has all of it.
    stop(
        nodes.keySet().stream()
            .filter(name -> !name.equals(away) && !name.equals(leader()))
            .findFirst()
            .orElseThrow());
    send(away, "large", 9, 9, 10);

    awaitMarkAfterCopy(away);

    String other =
        nodes.keySet().stream().filter(name -> !name.equals(away)).findFirst().orElseThrow();
    stop(other);
    start(
        members.names().stream()
            .filter(name -> !name.equals(away) && !name.equals(other))
            .findFirst()
            .orElseThrow());
    assertThat(leader()).isEqualTo(away);
    assertThat(receive(away, "large", 9)).isEqualTo(numbers(1, 9));
  }

  /** The node that stopped is then just at the start of this one's log, and behind its store. */
  private void awaitMarkAfterCopy(String name) {
    Path store = members.data(name).resolve("localhost/KahaDB/herald/group-0");
    await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(() -> Files.mismatch(store.resolve("raft-mark"), store.resolve("raft-base")) >= 0);
  }

  private boolean hasStartOfLog(String name) {
    try (Stream<Path> files = Files.walk(members.data(name))) {
      return files
          .map(file -> file.getFileName().toString())
          .anyMatch(
              file ->
                  file.matches("log_\\d{1,2}-.*")
                      && Integer.parseInt(file.replaceAll("log_|-.*", "")) < 20);
    } catch (IOException | UncheckedIOException changedMeanwhile) {
      return true;
    }
  }
}
