package io.heraldmq.engine;

/** Takes the outcome of a request that may have to wait: in order, and once it is durable. */
public interface Receipt {
  enum Wish {
    /** The client waits to hear that the request is durable. */
    REPLY,
    /** It waits only for the broker to take the request in. */
    CREDIT,
    /** It hears of a refusal only. */
    NONE
  }

  Wish wish();

  /** Of a send: how many of its producer's numbers just before it belong to other shards. */
  default long numbersElsewhere() {
    return 0;
  }

  /** A send's message is taken in. What this stores is in one batch with the message. */
  default void onAccepted() {}

  void confirm();

  void refuse(Refusal refusal);
}
