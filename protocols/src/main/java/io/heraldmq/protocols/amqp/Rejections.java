package io.heraldmq.protocols.amqp;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.TransactionId;
import io.heraldmq.protocols.Holdings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The broker cannot take a dead letter back, so a rejection waits for its transaction's end. */
final class Rejections {
  private final Client client;
  private final Holdings.Account account;
  private final Map<TransactionId, List<Ack>> waiting = new HashMap<>();

  Rejections(Client client, Holdings.Account account) {
    this.client = client;
    this.account = account;
  }

  void begin(TransactionId transaction) {
    waiting.put(transaction, new ArrayList<>(0));
  }

  void add(Ack rejection) throws Refusal {
    List<Ack> acks = waiting.get(rejection.transaction());
    if (acks == null) {
      throw new Refusal(Refusal.Kind.ROLLED_BACK, "No such transaction is open");
    }
    acks.add(rejection);
  }

  void commit(TransactionId transaction) throws Refusal {
    settle(transaction, Ack.Type.POISON);
  }

  void rollBack(TransactionId transaction) throws Refusal {
    settle(transaction, Ack.Type.FAILED);
  }

  private void settle(TransactionId transaction, Ack.Type type) throws Refusal {
    for (Ack ack : waiting.getOrDefault(transaction, List.of())) {
      account.add(-Requests.DELIVERY_BYTES);
      client.acknowledge(
          new Ack(ack.consumer(), type, ack.last(), ack.last(), 1, null, ack.cause()));
    }
    waiting.remove(transaction);
  }
}
