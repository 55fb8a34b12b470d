package io.heraldmq.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class LedgerTest {
  private final Ledger ledger = new Ledger("orders", 2);
  private final Ledger.Reader first = ledger.new Reader();
  private final Ledger.Reader second = ledger.new Reader();

  @Test
  void competingConsumersMayOvertakeEachOther() {
    first.record(0, 1);
    second.record(0, 0);
    first.record(1, 0);

    ledger.requireExactly(2, 1);
    assertThat(ledger.count()).isEqualTo(3);
  }

  @Test
  void aDuplicateFailsEvenOnAnotherConsumer() {
    first.record(0, 0);
    assertThatThrownBy(() -> second.record(0, 0)).hasMessage("orders: message 0 came twice");
  }

  @Test
  void oneConsumerMustGetAProducersMessagesInOrder() {
    first.record(0, 1);
    assertThatThrownBy(() -> first.record(0, 0)).hasMessage("orders: message 0 came after 1");
  }

  @Test
  void aMessageThatWasNeverSentDoesNotMakeUpForALostOne() {
    first.record(0, 0);
    first.record(0, 2);
    assertThatThrownBy(() -> ledger.requireExactly(2, 0)).isInstanceOf(FailedCheck.class);
  }
}
