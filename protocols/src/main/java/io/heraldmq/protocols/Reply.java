package io.heraldmq.protocols;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import java.util.function.Consumer;

/** Runs one of two actions when the engine has decided on a request. */
public record Reply(Wish wish, Runnable onConfirmed, Consumer<Refusal> onRefused)
    implements Receipt {
  /** For a request whose outcome changes nothing. */
  public static final Reply UNHEARD = new Reply(Wish.NONE, () -> {}, refusal -> {});

  @Override
  public void confirm() {
    onConfirmed.run();
  }

  @Override
  public void refuse(Refusal refusal) {
    onRefused.accept(refusal);
  }
}
