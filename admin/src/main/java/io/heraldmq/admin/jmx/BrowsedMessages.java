package io.heraldmq.admin.jmx;

import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Bodies;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TextBody;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import javax.management.openmbean.ArrayType;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import org.jspecify.annotations.Nullable;

/** A queue's messages in the form that ActiveMQ's beans give. No object is deserialized. */
@SuppressWarnings("JavaUtilDate") // It is JMX's only type for a time.
final class BrowsedMessages {
  // ActiveMQ's maxBrowsePageSize.
  private static final int MOST_MESSAGES = 400;
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_INFLATED_BYTES = 4 << 20;
  private static final int PREVIEW_BYTES = 255;

  private BrowsedMessages() {}

  static CompositeData[] browse(DestinationView queue, Invocation call) throws OpenDataException {
    return read(queue, call, call.matching());
  }

  static @Nullable CompositeData find(DestinationView queue, Invocation call)
      throws OpenDataException {
    CompositeData[] found = read(queue, call, call.message());
    return found.length == 0 ? null : found[0];
  }

  private static CompositeData[] read(DestinationView queue, Invocation call, Selection which)
      throws OpenDataException {
    List<CompositeData> rows = new ArrayList<>();
    long most = Math.min(MOST_MESSAGES, which.max());
    long unscanned = call.admin().destination(queue.destination()).counts().size();
    long bytes = 0;
    String from = null;
    do {
      var rest = new Selection(which.selector(), which.ids(), most - rows.size());
      MessagePage page = call.admin().browse(queue.destination(), rest, from, call.caller());
      for (MessagePage.Item item : page.items()) {
        Row row = headers(item);
        bytes += item.message().withoutBody().footprintBytes() + putBody(row, item.message());
        rows.add(row.build("Message"));
        if (bytes >= MOST_BYTES) {
          break;
        }
      }
      from = page.next();
      unscanned -= page.scanned();
    } while (from != null && unscanned > 0 && rows.size() < most && bytes < MOST_BYTES);
    return rows.toArray(CompositeData[]::new);
  }

  private static Row headers(MessagePage.Item item) throws OpenDataException {
    Message message = item.message();
    Map<String, @Nullable Object> properties = MessageProperties.decode(message.properties());
    Row row =
        new Row()
            .text("JMSMessageID", message.id())
            .text("JMSCorrelationID", message.correlationId())
            .text("JMSDestination", message.destination())
            .text("JMSReplyTo", message.replyTo())
            .text("JMSType", message.type())
            .put("JMSPriority", SimpleType.INTEGER, (int) message.priority())
            .put("JMSExpiration", SimpleType.LONG, message.expiration())
            .put("JMSRedelivered", SimpleType.BOOLEAN, item.redeliveryCount() > 0)
            .put("JMSTimestamp", SimpleType.DATE, new Date(message.timestamp()))
            .text("JMSDeliveryMode", message.persistent() ? "PERSISTENT" : "NON-PERSISTENT")
            .text("JMSXGroupID", message.groupId())
            .put("JMSXGroupSeq", SimpleType.INTEGER, message.groupSequence())
            .text("JMSXUserID", message.userId())
            .text("BrokerPath", message.brokerPath().isEmpty() ? "null" : message.brokerPath())
            .text("OriginalDestination", message.originalDestination())
            .text("PropertiesText", properties);
    putTable(row, "StringProperties", SimpleType.STRING, properties);
    putTable(row, "BooleanProperties", SimpleType.BOOLEAN, properties);
    putTable(row, "ByteProperties", SimpleType.BYTE, properties);
    putTable(row, "ShortProperties", SimpleType.SHORT, properties);
    putTable(row, "IntProperties", SimpleType.INTEGER, properties);
    putTable(row, "LongProperties", SimpleType.LONG, properties);
    putTable(row, "FloatProperties", SimpleType.FLOAT, properties);
    putTable(row, "DoubleProperties", SimpleType.DOUBLE, properties);
    return row;
  }

  private static void putTable(
      Row row, String name, SimpleType<?> type, Map<String, @Nullable Object> properties)
      throws OpenDataException {
    TabularData table = new Row().text("key", null).put("value", type, null).table(name, "key");
    for (var each : properties.entrySet()) {
      if (type.isValue(each.getValue())) {
        table.put(
            new Row().text("key", each.getKey()).put("value", type, each.getValue()).build(name));
      }
    }
    row.put(name, table.getTabularType(), table);
  }

  /** Returns how many bytes it read. A body that cannot be read is left out. */
  private static int putBody(Row row, Message message) throws OpenDataException {
    try {
      byte[] body = Bodies.plain(message, MOST_INFLATED_BYTES);
      switch (message.bodyType()) {
        case TEXT -> row.text("Text", body.length == 0 ? null : TextBody.decode(body));
        case MAP ->
            row.text("ContentMap", body.length == 0 ? "{}" : MessageProperties.decode(body));
        case BYTES -> {
          Byte[] preview = new Byte[Math.min(PREVIEW_BYTES, body.length)];
          Arrays.setAll(preview, i -> body[i]);
          row.put("BodyLength", SimpleType.LONG, (long) body.length)
              .put("BodyPreview", new ArrayType<Byte[]>(1, SimpleType.BYTE), preview);
        }
        default -> {}
      }
      return body.length;
    } catch (IOException | MalformedPropertiesException unreadable) {
      return 0;
    }
  }
}
