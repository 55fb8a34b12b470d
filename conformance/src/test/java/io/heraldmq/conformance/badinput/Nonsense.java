package io.heraldmq.conformance.badinput;

import static io.heraldmq.conformance.harness.Branches.xid;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTempQueue;
import org.apache.activemq.command.ActiveMQTempTopic;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.DataStructure;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.command.LocalTransactionId;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.MessagePull;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.RemoveSubscriptionInfo;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.command.TransactionId;
import org.apache.activemq.command.TransactionInfo;
import org.apache.activemq.command.XATransactionId;
import org.apache.activemq.util.ByteSequence;

/** Makes well-formed commands from few IDs and names, so that they collide in every order. */
final class Nonsense {
  private static final String[] NAMES = {
    "a",
    "a",
    "a",
    "b",
    "a.b",
    "tight",
    "pulled",
    "a.>",
    "*",
    ">",
    "a,b",
    "a,topic://a",
    "a,a.>",
    "",
    ",",
    ".",
    " a",
    "a,temp-queue://ID:x:1",
    "temp-topic://ID:x:1,b",
    "ID:x:1",
    "ID:x:2",
    "ActiveMQ.DLQ",
    "ActiveMQ.Advisory.>",
    "ActiveMQ.Advisory.TempQueue,ActiveMQ.Advisory.TempTopic",
    "ActiveMQ.Advisory.Queue,a",
    "VirtualTopic.a",
    "ActiveMQ.Scheduler.Management",
    "Consumer.x.VirtualTopic.a",
    "n".repeat(5_000)
  };
  private static final String[] SELECTORS = {
    "n > 1", "n / 0 = 1", "JMSXDeliveryCount > 1", "JMSXGroupID LIKE 'g%'", "n", "((", " "
  };
  private static final String[] PROPERTIES = {
    "n",
    "n",
    "n",
    "AMQ_SCHEDULED_DELAY",
    "AMQ_SCHEDULED_REPEAT",
    "AMQ_SCHEDULED_CRON",
    "AMQ_SCHEDULED_PERIOD",
    "AMQ_SCHEDULER_ACTION",
    "_AMQ_DUPL_ID",
    "originalExpiration"
  };

  private final Random random;
  private long lastSequence;

  Nonsense(long seed) {
    random = new Random(seed);
    // Or the broker would drop the sends as repeats of an earlier seed's.
    lastSequence = seed << 32;
  }

  /** The dispatches are those that this connection has had. */
  Command next(ConnectionInfo connection, List<MessageDispatch> dispatches) throws IOException {
    ConnectionId own = connection.getConnectionId();
    var session = new SessionId(rarely() ? new ConnectionId("ID:other") : own, pick(1, 1, 1, -1));
    var consumer = new ConsumerId(session, random.nextInt(3));
    var producer = new ProducerId(session, random.nextInt(2));
    Command command =
        switch (random.nextInt(20)) {
          case 0, 1, 2, 3, 4 -> message(producer, own);
          case 5, 6, 7, 8 -> ack(consumer, own, dispatches);
          case 9, 10, 11 -> consumer(consumer);
          case 12, 13, 14 ->
              new TransactionInfo(
                  own, transaction(own), (byte) (int) pick(0, 0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 7));
          case 15, 16 ->
              removal(rarely() ? own : pick(consumer, consumer, consumer, producer, session));
          case 17 -> new DestinationInfo(own, (byte) random.nextInt(2), destination());
          case 18 -> pull(consumer);
          default ->
              pick(control(consumer), producer(producer), unsubscribe(own), connection.copy());
        };
    command.setCommandId(-1);
    command.setResponseRequired(random.nextBoolean());
    return command;
  }

  private Command message(ProducerId producer, ConnectionId own) throws IOException {
    var message = new ActiveMQTextMessage();
    message.setProducerId(producer);
    message.setMessageId(new MessageId(producer, rarely() ? number() : ++lastSequence));
    message.setDestination(destination());
    message.setTransactionId(sometimes() ? transaction(own) : null);
    message.setPersistent(random.nextBoolean());
    message.setPriority((byte) (sometimes() ? number() : 4));
    message.setExpiration(sometimes() ? pick(number(), System.currentTimeMillis() + 20) : 0);
    message.setTimestamp(number());
    message.setRedeliveryCounter(rarely() ? (int) number() : 0);
    message.setGroupID(sometimes() ? pick("g", "h", "") : null);
    message.setGroupSequence((int) number());
    message.setReplyTo(sometimes() ? destination() : null);
    message.setCompressed(rarely());
    message.setContent(new ByteSequence(new byte[pick(0, 10, 10, 8_000)]));
    if (rarely()) {
      message.setMarshalledProperties(
          new ByteSequence(
              pick(new byte[0], new byte[] {-1, -1, -1, -1}, new byte[] {0, 0, 0, 1, 9})));
    } else {
      for (int left = random.nextInt(3); left > 0; left--) {
        message.setProperty(pick(PROPERTIES), pick(number(), 2, "BROWSE", "REMOVEALL", null, 0.5));
      }
    }
    return message;
  }

  private Command ack(ConsumerId consumer, ConnectionId own, List<MessageDispatch> dispatches) {
    var ack = new MessageAck();
    ack.setAckType((byte) random.nextInt(7));
    ack.setMessageCount(pick(1, 1, 1_000, (int) number()));
    ack.setTransactionId(sometimes() ? transaction(own) : null);
    ack.setPoisonCause(pick(null, new Throwable("Suppressing duplicate delivery on connection")));
    if (dispatches.isEmpty() || rarely()) {
      ack.setConsumerId(consumer);
      ack.setDestination(destination());
      ack.setLastMessageId(new MessageId(new ProducerId("ID:other:1:1"), number()));
    } else {
      MessageDispatch last = recent(dispatches);
      ack.setConsumerId(last.getConsumerId());
      ack.setDestination(last.getDestination());
      ack.setLastMessageId(last.getMessage().getMessageId());
      ack.setFirstMessageId(
          pick(null, ack.getLastMessageId(), recent(dispatches).getMessage().getMessageId()));
    }
    return ack;
  }

  private Command consumer(ConsumerId id) {
    var consumer = new ConsumerInfo(id);
    consumer.setDestination(destination());
    consumer.setPrefetchSize(pick(0, 1, 5, 1_000, (int) number()));
    consumer.setSelector(sometimes() ? pick(SELECTORS) : null);
    consumer.setSubscriptionName(sometimes() ? pick("s", "t", "") : null);
    consumer.setBrowser(random.nextInt(8) == 0);
    consumer.setExclusive(sometimes());
    consumer.setNoLocal(sometimes());
    consumer.setRetroactive(sometimes());
    consumer.setPriority((byte) number());
    consumer.setMaximumPendingMessageLimit((int) number());
    return consumer;
  }

  private Command removal(DataStructure target) {
    var removal = new RemoveInfo(target);
    removal.setLastDeliveredSequenceId(number());
    return removal;
  }

  private Command pull(ConsumerId consumer) {
    var pull = new MessagePull();
    pull.setConsumerId(consumer);
    pull.setDestination(destination());
    pull.setTimeout(number());
    return pull;
  }

  private Command control(ConsumerId consumer) {
    var control = new ConsumerControl();
    control.setConsumerId(consumer);
    control.setDestination(destination());
    control.setPrefetch((int) number());
    return control;
  }

  private Command producer(ProducerId id) {
    var producer = new ProducerInfo(id);
    producer.setDestination(sometimes() ? null : destination());
    producer.setWindowSize((int) number());
    return producer;
  }

  private Command unsubscribe(ConnectionId own) {
    var removal = new RemoveSubscriptionInfo();
    removal.setConnectionId(own);
    removal.setSubscriptionName(pick("s", "t", "", null));
    return removal;
  }

  private TransactionId transaction(ConnectionId own) {
    return random.nextBoolean()
        ? new LocalTransactionId(own, 1)
        : (XATransactionId) xid(pick("x", "x", "x", ""));
  }

  private ActiveMQDestination destination() {
    String name = random.nextBoolean() ? "a" : pick(NAMES);
    // The client's own classes would tidy the name or refuse it.
    return switch (random.nextInt(10)) {
      case 0 ->
          new ActiveMQTempQueue() {
            @Override
            public String getPhysicalName() {
              return name;
            }
          };
      case 1 ->
          new ActiveMQTempTopic() {
            @Override
            public String getPhysicalName() {
              return name;
            }
          };
      case 2, 3, 4 ->
          new ActiveMQTopic() {
            @Override
            public String getPhysicalName() {
              return name;
            }
          };
      default ->
          new ActiveMQQueue() {
            @Override
            public String getPhysicalName() {
              return name;
            }
          };
    };
  }

  private MessageDispatch recent(List<MessageDispatch> dispatches) {
    return dispatches.get(dispatches.size() - 1 - random.nextInt(8) % dispatches.size());
  }

  private long number() {
    return pick(
        0L,
        1L,
        -1L,
        -2L,
        7L,
        30L,
        (long) Integer.MAX_VALUE,
        (long) Integer.MIN_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE);
  }

  private boolean sometimes() {
    return random.nextInt(3) == 0;
  }

  private boolean rarely() {
    return random.nextInt(25) == 0;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
