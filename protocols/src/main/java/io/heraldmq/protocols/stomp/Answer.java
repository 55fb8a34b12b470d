package io.heraldmq.protocols.stomp;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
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

  /** For a step that comes before the one that the receipt is for. */
  Answer silent() {
    return new Answer(wire, null);
  }

  /** This answer, followed by an action that waits for the outcome, asked for or not. */
  Receipt then(Runnable ifConfirmed, Runnable ifRefused) {
    return new Receipt() {
      @Override
      public Wish wish() {
        return Wish.REPLY;
      }

      @Override
      public void confirm() {
        Answer.this.confirm();
        ifConfirmed.run();
      }

      @Override
      public void refuse(Refusal refusal) {
        Answer.this.refuse(refusal);
        ifRefused.run();
      }
    };
  }
}
