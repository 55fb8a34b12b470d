package io.heraldmq.protocols.stomp;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.protocols.Reply;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client the outcome of a frame.
 *
 * @param id the frame's {@code receipt} header; without one, the client hears of a refusal only
 */
record Answer(Wire wire, @Nullable String id) implements Receipt {
  @Override
  public Wish wish() {
    return id == null ? Wish.NONE : Wish.REPLY;
  }

  @Override
  public void confirm() {
    if (id != null) {
      wire.writeReceipt(id);
    }
  }

  @Override
  public void refuse(Refusal refusal) {
    wire.writeError(requireNonNull(refusal.getMessage()), id);
  }

  /** This answer, followed by an action that waits for the outcome, asked for or not. */
  Receipt then(Runnable ifConfirmed, Runnable ifRefused) {
    return new Reply(
        Wish.REPLY,
        () -> {
          confirm();
          ifConfirmed.run();
        },
        refusal -> {
          refuse(refusal);
          ifRefused.run();
        });
  }
}
