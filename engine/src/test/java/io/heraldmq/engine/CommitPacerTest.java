package io.heraldmq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommitPacerTest implements CommitPacer.Commits {
  private final List<Runnable> alarms = new ArrayList<>();
  private long nowMillis;
  private long open = 1;
  private long committed;
  private boolean held;
  private final CommitPacer pacer =
      new CommitPacer(this, () -> nowMillis, (delayMillis, task) -> alarms.add(task));

  @Override
  public long openBatch() {
    return open;
  }

  @Override
  public boolean isCommitted(long batch) {
    return batch <= committed;
  }

  @Override
  public void setHeld(boolean value) {
    held = value;
  }

  @Test
  void aSlowCommitHoldsTheNextUntilThoseItAnsweredAreBack() {
    commit(8, 8, 4);

    ask(7);
    assertThat(held).isTrue();
    ask(1);
    assertThat(held).isFalse();
  }

  @Test
  void aQuickCommitOrALoneClientIsNeverHeld() {
    commit(8, 8, 1);
    assertThat(held).isFalse();

    commit(0, 0, 0);
    commit(1, 0, 10);
    assertThat(held).isFalse();
  }

  @Test
  void clientsThatDoNotComeBackAreSeldomWaitedFor() {
    int holds = 0;
    for (int i = 0; i < 1_000; i++) {
      commit(1, 1, 4);
      holds += held ? 1 : 0;
      alarms.forEach(Runnable::run);
      alarms.clear();
      assertThat(held).isFalse();
    }

    assertThat(holds).isBetween(2, 15);
  }

  private void commit(int repliesInIt, int repliesMeanwhile, long millis) {
    ask(repliesInIt);
    open++;
    pacer.noteSealed();
    ask(repliesMeanwhile);
    nowMillis += millis;
    committed = open - 1;
    pacer.onProgress();
  }

  private void ask(int replies) {
    for (int i = 0; i < replies; i++) {
      pacer.onReplyWaitsFor(open);
    }
  }
}
