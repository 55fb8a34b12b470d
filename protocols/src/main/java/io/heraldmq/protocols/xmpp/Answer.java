package io.heraldmq.protocols.xmpp;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What to write once the engine has taken a request in. Nothing that XMPP asks for is durable. */
record Answer(@Nullable Runnable ifDone, Consumer<Refusal> ifRefused) implements Receipt {
  @Override
  public Wish wish() {
    return ifDone == null ? Wish.NONE : Wish.CREDIT;
  }

  @Override
  public void confirm() {
    if (ifDone != null) {
      ifDone.run();
    }
  }

  @Override
  public void refuse(Refusal refusal) {
    ifRefused.accept(refusal);
  }
}
