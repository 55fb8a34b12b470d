package io.heraldmq.store.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.Blob;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.Sharing;
import io.heraldmq.message.Subject;
import io.heraldmq.message.TransactionId;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessageFormatTest {
  private static final ProducerId PRODUCER = new ProducerId("ID:a", -1, 2);
  private static final ConsumerId CONSUMER = new ConsumerId("ID:b", 3, -4);
  private static final Destination QUEUE = Destination.queue("q");

  // By the constructor, so that a new field cannot be forgotten here.
  private static final Message FULL =
      new Message(
          BodyType.BLOB,
          new MessageId(PRODUCER, Long.MIN_VALUE, "other-id"),
          Destination.topic("größe.\uD83D\uDE00"),
          QUEUE,
          new Destination(Destination.Kind.TEMPORARY_TOPIC, "ID:a:1"),
          new TransactionId.Xa(-7, new byte[] {1}, new byte[0]),
          "group",
          -1,
          "",
          "type\0",
          "user",
          true,
          (byte) -3,
          Long.MAX_VALUE,
          -5,
          6,
          7,
          List.of("east", "west"),
          new byte[] {8},
          new byte[300],
          true,
          new Blob("file:/blob", null, true),
          new Subject.ConnectionEnd("ID:c"),
          new byte[] {9, 10});

  @Test
  void everyFieldComesBack() {
    assertComesBack(FULL);
    assertComesBack(bare().build());
    assertComesBack(bare().originalTransactionId(new TransactionId.Local("ID:a", 9)).build());
    for (BodyType type : BodyType.values()) {
      assertComesBack(bare().bodyType(type).content(new byte[0]).build());
    }
    for (Destination.Kind kind : Destination.Kind.values()) {
      assertComesBack(bare().destination(new Destination(kind, "name")).build());
    }
  }

  @Test
  void everyKindOfSubjectComesBack() {
    List<Subject> subjects =
        List.of(
            FULL,
            new ConnectionDetails("ID:a", "client", null, "tcp://127.0.0.1:1", true),
            new ConsumerDetails(
                CONSUMER,
                QUEUE,
                "a > 1",
                "c",
                "s",
                1,
                2,
                3,
                true,
                false,
                true,
                false,
                Sharing.DURABLE,
                List.of("ID:far", "ID:hub")),
            new ProducerDetails(PRODUCER, null, 5),
            new Subject.ConnectionEnd("ID:a"),
            new Subject.ConsumerEnd(CONSUMER),
            new Subject.ProducerEnd(PRODUCER),
            new Subject.SubscriptionEnd("ID:a", "client", "name"),
            new Subject.RemoteBroker("ID:far", "far", null),
            new Subject.DestinationChange(QUEUE, true, null, List.of("ID:far")));

    assertThat(subjects.stream().<Object>map(Subject::getClass))
        .containsExactlyInAnyOrder((Object[]) Subject.class.getPermittedSubclasses());
    subjects.forEach(subject -> assertComesBack(bare().subject(subject).build()));
  }

  @Test
  void theBytesAreThoseOfFormatOne() {
    var out = new ByteWriter();
    MessageFormat.write(
        out, bare().persistent(true).bodyType(BodyType.TEXT).content(new byte[] {42}).build());

    assertThat(HexFormat.of().formatHex(out.toBytes()))
        .isEqualTo(
            String.join(
                "",
                "01",
                "0549443a610104",
                "ac0200",
                "010271",
                "000000",
                "05",
                "0000000000",
                "08",
                "0000000000",
                "00022a"));
  }

  private static Message.Builder bare() {
    return Message.builder(new MessageId(PRODUCER, 300), QUEUE);
  }

  private static void assertComesBack(Message message) {
    var out = new ByteWriter();
    MessageFormat.write(out, message);
    var in = new ByteReader(out.toBytes());

    assertThat(MessageFormat.read(in)).usingRecursiveComparison().isEqualTo(message);
    assertThat(in.hasMore()).isFalse();
  }
}
