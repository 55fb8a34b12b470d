package io.heraldmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.ProducerId;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SentNumbersTest {
  private static final ProducerId PRODUCER = new ProducerId("ID:shop", 1, 1);

  @Test
  void agreesWithASetWhenAddedToMergedAndStored() {
    for (int seed = 0; seed < 600; seed++) {
      var random = new Random(seed);
      // The last range wraps round from the highest number to the lowest.
      long base = new long[] {0, -50, Long.MAX_VALUE - 50}[seed % 3];
      var numbers = new SentNumbers(PRODUCER);
      var merged = new SentNumbers(PRODUCER);
      Set<Long> model = new HashSet<>();
      for (int left = random.nextInt(300); left > 0; left--) {
        long number = base + random.nextInt(100);
        (random.nextBoolean() ? numbers : merged).add(number);
        model.add(number);
      }
      numbers.addAll(merged);
      var out = new ByteWriter();
      numbers.write(out);
      SentNumbers read = SentNumbers.read(new ByteReader(out.toBytes()));

      assertThat(LongStream.range(-2, 102).map(i -> base + i).filter(read::contains).boxed())
          .as("seed %d", seed)
          .hasSameElementsAs(model);
    }
  }

  @Test
  void pastItsBoundItForgetsTheOldestAndInventsNothing() {
    var numbers = new SentNumbers(PRODUCER);
    LongStream.range(0, 1_000).forEach(i -> numbers.add(2 * i));

    assertThat(LongStream.range(0, 2_000).filter(numbers::contains).toArray())
        .isEqualTo(LongStream.range(936, 1_000).map(i -> 2 * i).toArray());
  }
}
