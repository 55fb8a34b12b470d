package io.heraldmq.protocols.mqtt;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import java.util.function.Consumer;

/** Runs one of two actions when the engine has decided on a request. */
record Answer(Wish wish, Runnable onConfirmed, Consumer<Refusal> onRefused) implements Receipt {
  /** For a request that the engine has no cause to refuse while the connection lasts. */
  static Answer of(Wish wish, Wire wire, Runnable onConfirmed) {
    return new Answer(
        wish,
        onConfirmed,
        refusal -> wire.fail(Reason.UNSPECIFIED, requireNonNull(refusal.getMessage())));
  }

  @Override
  public void confirm() {
    onConfirmed.run();
  }

  @Override
  public void refuse(Refusal refusal) {
    onRefused.accept(refusal);
  }
}
