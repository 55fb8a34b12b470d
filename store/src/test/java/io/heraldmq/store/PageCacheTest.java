package io.heraldmq.store;

import static io.heraldmq.store.simulation.NumberedMessages.message;
import static io.heraldmq.store.simulation.NumberedMessages.numberOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageCacheTest extends StoreStories {
  @Test
  void aMessageLargerThanTheCacheIsDelivered() {
    orders.add(new Body(message(1, 4 * (int) CACHE_BYTES, true)), Placement.PLAIN, 0);
    run.commit();

    assertThat(browse()).containsExactly(1L);
  }

  @Test
  void aReaderThatNeverPausesStaysWithinTheBudget() throws IOException {
    send(1, 500);
    losePowerAndOpen();
    Cursor cursor = orders.browsingCursor();
    int found = 0;
    for (int round = 0; round < 1_000; round++) {
      while (cursor.find(() -> {}) == Cursor.Step.FOUND) {
        cursor.skip();
        found++;
      }
      store.flush();
      assertThat(orders.cachedBytes).isLessThanOrEqualTo(CACHE_BYTES);
      run.threads.runAll();
    }
    assertThat(found).isEqualTo(500);
  }

  @Test
  void manySlowBacklogsDoNotGetAPageForEachEntry() {
    for (int number = 0; number < 2_000; number++) {
      store.backlog(1 + number % 40).add(body(number), Placement.PLAIN, 0);
      run.settle();
    }

    assertThat(orders.size()).isEqualTo(50);
    assertThat(orders.lane(0).pages).hasSizeLessThan(8);
  }

  @Test
  void aPageThatOutgrewItsStoredCopyCanBeMarkedAhead() throws IOException {
    send(1, 1);
    run.passCheckpoints(1);
    orders.add(new Body(message(2, 0, false)), Placement.PLAIN, 0);
    orders.take(0, 1).remove();
    for (long other = 2; other < 1_000; other++) {
      store.backlog(other).add(body(other), Placement.PLAIN, 0);
    }
    run.commit();
    assertThat(orders.lane(0).pages.get(0).slots).as("evicted").isNull();

    first().take().markDispatched(10);
    run.commit();

    losePowerAndOpen();
    assertThat(first().failures()).isEqualTo(1);
  }

  @Test
  void anEntryEvictedBeforeItsBatchIsWrittenCanBeRemovedAndRead() {
    orders.add(new Body(message(1, 2 * (int) CACHE_BYTES, true)), Placement.PLAIN, 0);
    store.flush();
    List<Long> read = new ArrayList<>();

    orders.take(0, 0).removeAndRead(message -> read.add(numberOf(message)));
    run.settle();

    assertThat(read).containsExactly(1L);
  }
}
