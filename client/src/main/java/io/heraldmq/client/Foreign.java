package io.heraldmq.client;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Copies another provider's message through the standard interfaces. */
final class Foreign {
  private Foreign() {}

  static ClientMessage adopt(Message source, Trust trust) throws JMSException {
    if (source instanceof ClientMessage own) {
      return own;
    }
    ClientMessage copy = withBodyOf(source, trust);
    copyHeaders(source, copy);
    copy.setJMSCorrelationID(source.getJMSCorrelationID());
    copy.setJMSReplyTo(source.getJMSReplyTo());
    copy.setJMSType(source.getJMSType());
    copy.setJMSRedelivered(source.getJMSRedelivered());
    for (String name : names(source.getPropertyNames())) {
      copy.setObjectProperty(name, source.getObjectProperty(name));
    }
    return copy;
  }

  /** Those that a send sets. */
  static void copyHeaders(Message from, Message to) throws JMSException {
    to.setJMSMessageID(from.getJMSMessageID());
    to.setJMSDestination(from.getJMSDestination());
    to.setJMSDeliveryMode(from.getJMSDeliveryMode());
    to.setJMSPriority(from.getJMSPriority());
    to.setJMSTimestamp(from.getJMSTimestamp());
    to.setJMSExpiration(from.getJMSExpiration());
    to.setJMSDeliveryTime(from.getJMSDeliveryTime());
  }

  private static ClientMessage withBodyOf(Message source, Trust trust) throws JMSException {
    if (source instanceof TextMessage text) {
      var copy = new TextContent();
      copy.setText(text.getText());
      return copy;
    } else if (source instanceof BytesMessage bytes) {
      bytes.reset();
      byte[] body = new byte[Math.toIntExact(bytes.getBodyLength())];
      bytes.readBytes(body);
      bytes.reset();
      var copy = new BytesContent();
      copy.writeBytes(body);
      return copy;
    } else if (source instanceof MapMessage map) {
      var copy = new MapContent();
      for (String name : names(map.getMapNames())) {
        copy.setObject(name, map.getObject(name));
      }
      return copy;
    } else if (source instanceof ObjectMessage object) {
      var copy = new ObjectContent(trust);
      copy.setObject(object.getObject());
      return copy;
    }
    return source instanceof StreamMessage stream ? withItemsOf(stream) : new ClientMessage();
  }

  private static ClientMessage withItemsOf(StreamMessage source) throws JMSException {
    var copy = new StreamContent();
    source.reset();
    try {
      while (true) {
        copy.writeObject(source.readObject());
      }
    } catch (MessageEOFException end) {
      source.reset();
      return copy;
    }
  }

  private static List<String> names(Enumeration<?> names) {
    return Collections.list(names).stream().map(String::valueOf).toList();
  }
}
