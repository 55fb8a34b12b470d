package io.heraldmq.store;

import static io.heraldmq.store.simulation.NumberedMessages.message;
import static io.heraldmq.store.simulation.NumberedMessages.numberOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.SharedLog;
import io.heraldmq.store.simulation.SimulatedDisk;
import io.heraldmq.store.simulation.SimulatedStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two disks take turns at leading, while the other follows. */
class ReplicaTest implements SharedLog {
  private static final StoreLimits LIMITS = new StoreLimits(64 << 10, 128 << 10, 128 << 10);

  private final List<Long> durable = new ArrayList<>();
  private SimulatedDisk leaderDisk = new SimulatedDisk(1);
  private SimulatedDisk followerDisk = new SimulatedDisk(2);
  private SimulatedStore leader;
  private SegmentWriter leaderFiles;
  private Replica follower;
  private long nextNumber;

  @Override
  public void writeThrough(SegmentWriter journalFiles) {
    leaderFiles = journalFiles;
  }

  @Override
  public void append(Batch batch, boolean commit, Runnable done) {
    try {
      for (SegmentWriter files : List.of(leaderFiles, follower.journalFiles())) {
        files.write(batch.chunks());
        files.sync();
      }
      follower.apply(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    leader.threads.owner.execute(done);
  }

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFollowerCanTakeOverAtAnyTime(int seed) throws IOException {
    var random = new Random(seed);
    leader = new SimulatedStore(leaderDisk, LIMITS, seed, this);
    copyToFollower();
    for (int term = 0; term < 8; term++) {
      for (int step = random.nextInt(150); step > 0; step--) {
        work(random);
      }
      leader.commit();
      if (random.nextInt(4) == 0) {
        copyToFollower();
      }
      changePlaces(seed);
      assertThat(browse()).isEqualTo(durable);
    }
  }

  @Test
  void aFollowerGivesItsDiskBack() throws IOException {
    leader = new SimulatedStore(leaderDisk, LIMITS, 1, this);
    copyToFollower();
    for (int i = 0; i < 500; i++) {
      add(new Body(message(++nextNumber, 1_000, true)));
    }
    leader.commit();
    assertThat(followerDisk.usedBytes("journal-")).isGreaterThan(500_000);

    consume(number -> number > 1);
    leader.passCheckpoints(4);

    assertThat(followerDisk.usedBytes("journal-")).isLessThan(40_000);
    changePlaces(1);
    assertThat(browse()).containsExactly(1L);
  }

  private void work(Random random) {
    switch (random.nextInt(12)) {
      case 0 -> consume(number -> random.nextInt(4) > 0);
      case 1 -> leader.passCheckpoints(1 + random.nextInt(3));
      case 2 -> {
        var held = new Body(message(++nextNumber, 1_000, true));
        leader.store.unload(held);
        leader.held.add(held);
      }
      case 3 -> {
        if (!leader.held.isEmpty()) {
          Body held = leader.held.get(0);
          var numbers = new ArrayList<Long>();
          leader.commit();
          leader.store.read(held, message -> numbers.add(numberOf(message)));
          leader.settle();
          leader.held.remove(held);
          orders().add(held, Placement.PLAIN, 0);
          durable.add(numbers.get(0));
        }
      }
      case 4, 5, 6 -> add(new Body(message(++nextNumber, 1_000, false)));
      default -> add(new Body(message(++nextNumber, 3_000, true)));
    }
  }

  private void add(Body body) {
    if (body.isPersistent()) {
      durable.add(numberOf(body.message()));
    }
    orders().add(body, Placement.PLAIN, 0);
  }

  private void consume(LongPredicate which) {
    leader.commit();
    Cursor cursor = orders().cursor();
    while (leader.find(cursor)) {
      Long number = numberOf(cursor.message());
      if (which.test(number)) {
        cursor.take().remove();
        durable.remove(number);
      } else {
        cursor.skip();
      }
    }
    cursor.close();
  }

  private List<Long> browse() {
    List<Long> found = new ArrayList<>();
    Cursor cursor = orders().browsingCursor();
    while (leader.find(cursor)) {
      found.add(numberOf(cursor.message()));
      cursor.skip();
    }
    assertThat(leader.failures).isEmpty();
    return found;
  }

  private Backlog orders() {
    return leader.store.backlog(1);
  }

  private void copyToFollower() throws IOException {
    followerDisk = new SimulatedDisk(3);
    try (StoreCopy copy = StoreCopy.of(leaderDisk)) {
      for (String name : copy.sizes().keySet()) {
        byte[] bytes = copy.read(name, 0, Integer.MAX_VALUE);
        followerDisk.writeWhole(name, file -> file.write(0, bytes, bytes.length));
      }
    }
    follower = new Replica(followerDisk, LIMITS);
  }

  private void changePlaces(int seed) throws IOException {
    SimulatedDisk next = followerDisk;
    followerDisk = leaderDisk;
    leaderDisk = next;
    leaderDisk.losePower();
    followerDisk.losePower();
    follower = new Replica(followerDisk, LIMITS);
    leader = new SimulatedStore(leaderDisk, LIMITS, seed, this);
  }
}
