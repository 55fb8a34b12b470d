package io.heraldmq.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.heraldmq.conformance.harness.ChildJvm;
import io.heraldmq.conformance.security.Certificates;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three processes under load, and one fault after another. {@code -Dfaults} says how many, {@code
 * -Dkinds} which, and {@code -Dpartitions} adds cuts in the network.
 */
class FaultTest {
  private static final String LEADS = "This node leads group 0";
  private static final String DEPOSED = "no longer leads group 0";

  private enum Fault {
    KILL_LEADER,
    FREEZE_LEADER,
    WIPE_FOLLOWER,
    KILL_FOLLOWER,
    FREEZE_FOLLOWER,
    RESTART_LEADER,
    WIPE_LEADER,
    KILL_ALL,
    CUT_OFF_LEADER,
    CUT_OFF_FOLLOWER
  }

  @TempDir Path home;
  private final Map<String, ChildJvm> processes = new HashMap<>();
  private final Map<Fault, List<Long>> longestSends = new EnumMap<>(Fault.class);
  private Members members;
  private Namespaces network;
  private Ledger ledger;

  @Test
  @org.junit.jupiter.api.Timeout(value = 2, unit = TimeUnit.HOURS)
  void nothingConfirmedIsLostStoredTwiceOrOutOfOrder() throws Exception {
    startCluster();
    ledger = new Ledger(members.failoverUrl());
    ledger.awaitProgress();

    List<Fault> kinds =
        Stream.of(Fault.values())
            .filter(kind -> kind.name().matches(System.getProperty("kinds", ".*")))
            .filter(kind -> network != null || !kind.name().startsWith("CUT"))
            .toList();
    var random = new Random(Long.getLong("seed", 1));
    for (int count = 0; count < Integer.getInteger("faults", 3); count++) {
      Fault fault = kinds.get(count < kinds.size() ? count : random.nextInt(kinds.size()));
      ledger.takeLongestSend();
      cause(fault, random);
      ledger.awaitProgress();
      longestSends
          .computeIfAbsent(fault, key -> new ArrayList<>())
          .add(ledger.takeLongestSend().toMillis());
    }

    System.out.println(ledger.check());
    longestSends.forEach(
        (fault, millis) -> System.out.println("Longest send in ms, " + fault + ": " + millis));
  }

  @AfterEach
  void stopCluster() throws Exception {
    if (ledger != null) {
      ledger.close();
    }
    for (var process : processes.entrySet()) {
      process.getValue().discard();
      System.out.println("Node " + process.getKey() + ":\n" + log(process.getKey()));
    }
    members.close();
    if (network != null) {
      network.close();
    }
  }

  private void startCluster() throws Exception {
    members = new Members(home);
    if (Boolean.getBoolean("partitions")) {
      network = new Namespaces();
      new Certificates(home).generate("cluster");
      members.attributes =
          "keyStore='cluster.p12' keyStorePassword='" + Certificates.PASSWORD + "'";
      for (String name : List.of("a", "b", "c")) {
        members.add(name, network.add(name));
      }
    } else {
      members.add("a", "b", "c");
    }
    for (String name : members.names()) {
      launch(name);
    }
  }

  private void cause(Fault fault, Random random) throws Exception {
    String leader = leader();
    List<String> followers = members.names().stream().filter(name -> !name.equals(leader)).toList();
    String victim = fault.name().endsWith("LEADER") ? leader : followers.get(random.nextInt(2));
    ChildJvm process = processes.get(victim);
    switch (fault) {
      case KILL_LEADER, KILL_FOLLOWER, RESTART_LEADER, WIPE_FOLLOWER, WIPE_LEADER -> {
        if (fault == Fault.RESTART_LEADER) {
          process.stop();
        } else {
          process.discard();
        }
        ledger.awaitProgress();
        restart(victim, fault.name().startsWith("WIPE"));
      }
      case FREEZE_LEADER, FREEZE_FOLLOWER -> {
        signal("STOP", process);
        ledger.awaitProgress();
        signal("CONT", process);
      }
      case KILL_ALL -> {
        for (ChildJvm each : processes.values()) {
          each.discard();
        }
        for (String name : members.names()) {
          launch(name);
        }
      }
      case CUT_OFF_LEADER, CUT_OFF_FOLLOWER -> {
        long deposed = count(victim, DEPOSED);
        network.cutOff(victim);
        if (fault == Fault.CUT_OFF_LEADER) {
          until("the leader drops its clients", () -> count(victim, DEPOSED) > deposed);
        }
        ledger.awaitProgress();
        network.reconnect(victim);
      }
    }
  }

  /** Two faults at once may rightly stop a cluster of three, so it waits for the node's return. */
  private void restart(String name, boolean wiped) throws Exception {
    String added = "Added node " + name;
    long additions = countAll(added);
    long starts = count(name, "is listening");
    if (wiped) {
      members.wipe(name);
    }
    launch(name);
    until(
        name + " is back",
        () -> count(name, "is listening") > starts && (!wiped || countAll(added) > additions));
  }

  private void launch(String name) throws IOException {
    List<String> prefix = network == null ? List.of() : network.commandPrefix(name);
    processes.put(name, ChildJvm.heraldUnder(prefix, members.config(name), members.log(name)));
  }

  /** The node that said so last. Its log lines begin with the time. */
  private String leader() {
    return Collections.max(
        members.names(),
        Comparator.comparing(
            name ->
                log(name)
                    .lines()
                    .filter(line -> line.contains(LEADS))
                    .reduce("", (earlier, later) -> later)));
  }

  private long countAll(String text) {
    return members.names().stream().mapToLong(name -> count(name, text)).sum();
  }

  private long count(String name, String text) {
    return log(name).lines().filter(line -> line.contains(text)).count();
  }

  private String log(String name) {
    try {
      return Files.readString(members.log(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void signal(String name, ChildJvm process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  private static void until(String what, Callable<Boolean> condition) {
    await(what).dontCatchUncaughtExceptions().atMost(Duration.ofMinutes(2)).until(condition);
  }
}
