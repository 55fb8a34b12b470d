package io.heraldmq.conformance.badinput;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.MessageDispatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No sequence of well-formed commands stops the broker. {@code -Dseeds=N} looks for longer. */
@Tag("classic-fails")
class NonsenseTest extends OwnBrokerScenarios {
  private static final int CLIENTS = 3;
  private static final int BURSTS = 400;
  private static final int COMMANDS_PER_BURST = 6;

  @Test
  void theBrokerKeepsServingAndStartsAgainOnWhatIsLeft() throws Exception {
    // With so little memory, messages are read back from disk and sends have to wait.
    broker
        .children(
            policies(
                    """
            <policyEntry queue="tight" memoryLimit="4kb">
              <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
            </policyEntry>
            <policyEntry queue="pulled" queuePrefetch="0"/>
            <policyEntry queue="a" expireMessagesPeriod="10" advisoryForConsumed="true"
                advisoryForDelivery="true" advisoryForSlowConsumers="true"/>
            <policyEntry topic="a" advisoryForDiscardingMessages="true">
              <pendingMessageLimitStrategy>
                <constantPendingMessageLimitStrategy limit="2"/>
              </pendingMessageLimitStrategy>
            </policyEntry>
            """)
                + """
            <systemUsage><systemUsage sendFailIfNoSpaceAfterTimeout="20">
              <memoryUsage><memoryUsage limit="100kb"/></memoryUsage>
            </systemUsage></systemUsage>
            """)
        .start();
    for (int seed = 0; seed < Integer.getInteger("seeds", 5); seed++) {
      talkNonsense(seed);

      broker.stop();
      broker.start();
      var fresh = new ActiveMQQueue(name + seed);
      send(fresh, "served");
      expect(session().createConsumer(fresh), "served");
      broker.disconnectAll();
    }
  }

  private void talkNonsense(int seed) throws IOException {
    var nonsense = new Nonsense(seed);
    List<Talker> talkers = IntStream.range(0, CLIENTS).mapToObj(Talker::new).toList();
    try {
      for (int burst = 0; burst < BURSTS; burst++) {
        talkers.get(burst % CLIENTS).talk(nonsense);
      }
    } catch (IOException | AssertionError e) {
      throw new AssertionError("The broker stopped serving with seed " + seed, e);
    } finally {
      for (Talker talker : talkers) {
        talker.hangUp();
      }
    }
  }

  /** A client that comes back under the same IDs whenever its connection has ended. */
  private final class Talker {
    private final ConnectionId id;
    private final List<MessageDispatch> dispatches = new ArrayList<>();
    private Offender socket;

    Talker(int number) {
      id = new ConnectionId("ID:talker-" + number);
    }

    void talk(Nonsense nonsense) throws IOException {
      if (socket == null) {
        socket = new Offender(broker.port());
        socket.connection.setConnectionId(id);
        socket.logIn(Offender.plainOffer());
      }
      for (int i = 0; i < COMMANDS_PER_BURST; i++) {
        socket.write(socket.encode(nonsense.next(socket.connection, dispatches)));
      }
      if (!socket.catchUp(dispatches)) {
        hangUp();
      }
    }

    void hangUp() throws IOException {
      if (socket != null) {
        socket.close();
        socket = null;
      }
    }
  }
}
