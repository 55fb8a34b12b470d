package io.heraldmq.protocols.text;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.Subject;
import io.heraldmq.message.TextBody;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An advisory's subject, under the names of ActiveMQ's commands and their fields. */
final class AdvisoryForm {
  private final List<Node> fields = new ArrayList<>();

  private AdvisoryForm() {}

  static Node write(Subject subject) {
    var form = new AdvisoryForm();
    if (subject instanceof Message message) {
      return form.message(message);
    } else if (subject instanceof ConsumerDetails consumer) {
      return form.consumer(consumer);
    } else if (subject instanceof ConnectionDetails connection) {
      return form.add(id("connectionId", connection.connectionId()))
          .add("clientId", connection.clientId())
          .add("clientIp", connection.remoteAddress())
          .add("userName", connection.userName())
          .add("faultTolerant", connection.faultTolerant())
          .named("ConnectionInfo");
    } else if (subject instanceof ProducerDetails producer) {
      return form.add(id("producerId", producer.id()))
          .add("destination", producer.destination())
          .add("windowSize", producer.windowBytes())
          .named("ProducerInfo");
    } else if (subject instanceof Subject.ConnectionEnd end) {
      return form.add(id("objectId", end.connectionId())).named("RemoveInfo");
    } else if (subject instanceof Subject.ConsumerEnd end) {
      return form.add(id("objectId", end.id())).named("RemoveInfo");
    } else if (subject instanceof Subject.ProducerEnd end) {
      return form.add(id("objectId", end.id())).named("RemoveInfo");
    } else if (subject instanceof Subject.SubscriptionEnd end) {
      return form.add(id("connectionId", end.connectionId()))
          .add("clientId", end.clientId())
          .add("subscriptionName", end.subscriptionName())
          .named("RemoveSubscriptionInfo");
    } else if (subject instanceof Subject.RemoteBroker broker) {
      return form.add(id("brokerId", broker.brokerId()))
          .add("brokerName", broker.brokerName())
          .add("brokerURL", broker.url())
          .named("BrokerInfo");
    }
    var change = (Subject.DestinationChange) subject;
    if (change.connectionId() != null) {
      form.add(id("connectionId", change.connectionId()));
    }
    return form.add("destination", change.destination())
        .add("operationType", change.added() ? 0 : 1)
        .named("DestinationInfo");
  }

  private Node consumer(ConsumerDetails consumer) {
    return add(id("consumerId", consumer.id()))
        .add("destination", consumer.destination())
        .add("selector", consumer.selector())
        .add("clientId", consumer.clientId())
        .add("subscriptionName", consumer.subscriptionName())
        .add("prefetchSize", consumer.prefetch())
        .add("maximumPendingMessageLimit", consumer.pendingLimit())
        .add("priority", consumer.priority())
        .add("browser", consumer.browser())
        .add("noLocal", consumer.noLocal())
        .add("exclusive", consumer.exclusive())
        .add("retroactive", consumer.retroactive())
        .named("ConsumerInfo");
  }

  private Node message(Message message) {
    add("messageId", message.id())
        .add("destination", message.destination())
        .add("originalDestination", message.originalDestination())
        .add("replyTo", message.replyTo())
        .add("correlationId", message.correlationId())
        .add("type", message.type())
        .add("groupID", message.groupId())
        .add("userID", message.userId())
        .add("persistent", message.persistent())
        .add("priority", message.priority())
        .add("timestamp", message.timestamp())
        .add("expiration", message.expiration())
        .add("redeliveryCounter", message.redeliveryCount());
    byte[] properties = message.properties();
    if (properties != null && properties.length <= Transformation.MOST_BYTES) {
      add(Node.of("properties", MapForm.write(MessageProperties.decode(properties)).children()));
    }
    if (message.content() != null) {
      addBody(message);
    }
    return named(
        switch (message.bodyType()) {
          case NONE -> "ActiveMQMessage";
          case TEXT -> "ActiveMQTextMessage";
          case BYTES -> "ActiveMQBytesMessage";
          case MAP -> "ActiveMQMapMessage";
          case OBJECT -> "ActiveMQObjectMessage";
          case STREAM -> "ActiveMQStreamMessage";
          case BLOB -> "ActiveMQBlobMessage";
        });
  }

  private void addBody(Message message) {
    try {
      byte[] content = Bodies.plain(message, Transformation.MOST_BYTES);
      if (content.length > Transformation.MOST_BYTES) {
        add("contentError", "it has over %d bytes".formatted(Transformation.MOST_BYTES));
      } else if (message.bodyType() == BodyType.TEXT) {
        add("text", TextBody.decode(content));
      } else {
        add("content", Base64.getEncoder().encodeToString(content));
      }
    } catch (IOException e) {
      add("contentError", e.getMessage());
    }
  }

  private static Node id(String name, String value) {
    return new AdvisoryForm().add("value", value).named(name);
  }

  private static Node id(String name, ConsumerId id) {
    return id(name, id.connectionId(), id.session(), id.number());
  }

  private static Node id(String name, ProducerId id) {
    return id(name, id.connectionId(), id.session(), id.number());
  }

  private static Node id(String name, String connectionId, long session, long number) {
    return new AdvisoryForm()
        .add("connectionId", connectionId)
        .add("sessionId", session)
        .add("value", number)
        .named(name);
  }

  private AdvisoryForm add(String name, @Nullable Object value) {
    return value == null ? this : add(Node.leaf(name, value));
  }

  private AdvisoryForm add(Node field) {
    fields.add(field);
    return this;
  }

  private Node named(String name) {
    return Node.of(name, fields);
  }
}
