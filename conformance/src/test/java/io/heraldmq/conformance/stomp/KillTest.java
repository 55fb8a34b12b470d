package io.heraldmq.conformance.stomp;

import org.junit.jupiter.api.Test;

class KillTest extends StompScenarios {
  @Override
  protected void configure() {
    broker.alsoServe("stomp").inOwnJvm();
  }

  @Test
  void onlyMessagesMarkedPersistentSurviveAKill() throws Exception {
    StompClient sender = connect();
    sender.send(queue(), "by default");
    sender.send(queue(), "persistent", "persistent:true");
    broker.kill();
    broker.start();

    subscriber(queue()).expectOnly("persistent");
  }
}
