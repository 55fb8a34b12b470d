package io.heraldmq.conformance.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class FlowControlTest extends StompScenarios {
  @Override
  protected void configure() {
    broker
        .alsoServe("stomp")
        .children(
            policies(
                """
            <policyEntry queue=">" memoryLimit="100kb" advisoryWhenFull="true">
              <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
            </policyEntry>"""));
  }

  @Test
  void aFullQueueHoldsItsSenderBackUntilAConsumerMakesRoom() throws Exception {
    int count = 400;
    byte[] body = "x".repeat(50_000).getBytes(UTF_8);
    StompClient sender = connect();
    var sending =
        new FutureTask<Void>(
            () -> {
              for (int i = 0; i < count; i++) {
                sender.write("SEND", body, "destination:" + queue(), "n:" + i);
              }
              sender.disconnect();
              return null;
            });
    StompClient watcher = subscriber("/topic/ActiveMQ.Advisory.FULL.Queue." + name);
    new Thread(sending).start();
    watcher.message();
    assertFalse(sending.isDone());

    List<Frame> received = subscriber(queue()).messages(count);
    assertEquals(
        List.of(numbers(0, count)), received.stream().map(frame -> frame.header("n")).toList());
    sending.get();
  }
}
