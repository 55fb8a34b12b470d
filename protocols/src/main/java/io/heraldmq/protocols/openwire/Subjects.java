package io.heraldmq.protocols.openwire;

import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.Subject;
import io.heraldmq.openwire.BrokerInfo;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.DataStructure;
import io.heraldmq.openwire.DestinationInfo;
import io.heraldmq.openwire.ProducerInfo;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.RemoveSubscriptionInfo;
import io.heraldmq.openwire.WireMessage;
import org.jspecify.annotations.Nullable;

/** Gives an advisory's subject the form in which ActiveMQ's clients expect it. */
final class Subjects {
  private Subjects() {}

  static @Nullable DataStructure toStructure(@Nullable Subject subject) {
    if (subject == null) {
      return null;
    } else if (subject instanceof Message message) {
      return WireMessage.delivery(message, 0, 0, null, false);
    } else if (subject instanceof ConnectionDetails connection) {
      return ConnectionInfo.of(connection);
    } else if (subject instanceof ConsumerDetails consumer) {
      return ConsumerInfo.of(consumer);
    } else if (subject instanceof ProducerDetails producer) {
      return ProducerInfo.of(producer);
    } else if (subject instanceof Subject.ConnectionEnd end) {
      return new RemoveInfo(new RemoveInfo.Connection(end.connectionId()));
    } else if (subject instanceof Subject.ConsumerEnd end) {
      return new RemoveInfo(new RemoveInfo.Consumer(end.id()));
    } else if (subject instanceof Subject.ProducerEnd end) {
      return new RemoveInfo(new RemoveInfo.Producer(end.id()));
    } else if (subject instanceof Subject.SubscriptionEnd end) {
      return new RemoveSubscriptionInfo(
          0, false, end.connectionId(), end.subscriptionName(), end.clientId());
    } else if (subject instanceof Subject.RemoteBroker broker) {
      return new BrokerInfo(broker.brokerId(), broker.brokerName(), broker.url());
    }
    var change = (Subject.DestinationChange) subject;
    return new DestinationInfo(
        0,
        false,
        change.connectionId(),
        change.destination(),
        change.added() ? DestinationInfo.Operation.ADD : DestinationInfo.Operation.REMOVE,
        0,
        change.brokerPath());
  }
}
