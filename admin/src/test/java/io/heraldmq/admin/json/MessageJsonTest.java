package io.heraldmq.admin.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TextBody;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an export must keep that no OpenWire client can show. */
class MessageJsonTest {
  private static final Destination ORDERS = Destination.queue("orders");
  private static final MessageId NEW_ID = new MessageId(new ProducerId("ID:new", 0, 0), 1);

  private final Message fromAmqp =
      Message.builder(new MessageId(new ProducerId("ID:a", 1, 1), 1, "AMQP_ULONG:7"), ORDERS)
          .bodyType(BodyType.TEXT)
          .content(TextBody.encode("hello"))
          .envelope(new byte[] {1, 2, 3})
          .build();

  @Test
  void anAmqpMessageKeepsItsIdAndItsSendersEncoding() {
    Message imported = read(export(fromAmqp));

    assertThat(imported.id()).hasToString(fromAmqp.id().toString());
    assertThat(imported.envelope()).isEqualTo(fromAmqp.envelope());
  }

  @Test
  void anEditedBodyIsNotPutInItsOldEnvelope() {
    assertThatThrownBy(() -> read(export(fromAmqp).replace("hello", "hi")))
        .hasMessageContaining("leave out its field 'amqp'");
  }

  @Test
  void aBodyThatIsNotWhatItClaimsKeepsItsBytes() {
    for (BodyType type : List.of(BodyType.TEXT, BodyType.MAP)) {
      byte[] content = {0, 0, 0, 9, -1};
      Message odd = Message.builder(NEW_ID, ORDERS).bodyType(type).content(content).build();

      assertThat(read(export(odd)).content()).isEqualTo(content);
    }
  }

  private static String export(Message message) {
    return new String(
        Json.write(MessageJson.exact(new MessagePage.Item(message, false, 0, 0))), UTF_8);
  }

  private static Message read(String line) {
    return MessageJson.read(Json.read(line.getBytes(UTF_8)), ORDERS, NEW_ID, 0);
  }
}
