package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TextBody;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.MessagePull;
import io.heraldmq.openwire.WireMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SendAndReceiveTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, false, UTF_8);
  private final StringWriter errors = new StringWriter();

  @Test
  void sendWaitsForAPersistentTextMessageToBeConfirmed() throws Exception {
    try (var broker = new ScriptedBroker(command -> null)) {
      assertThat(send(broker.url(), "--user=ann", "--password=secret", "orders", "é")).isZero();

      assertThat(broker.heard(ConnectionInfo.class).get(0).password()).isEqualTo("secret");
      WireMessage sent = broker.heard(WireMessage.class).get(0);
      assertThat(sent.responseRequired()).isTrue();
      assertThat(sent.message().persistent()).isTrue();
      assertThat(sent.message().destination()).isEqualTo(Destination.queue("orders"));
      assertThat(sent.message().content()).containsExactly(0, 0, 0, 2, 0xC3, 0xA9);
    }
  }

  @Test
  void textThatTheJvmCouldNotDecodeIsRefused() throws Exception {
    try (var broker = new ScriptedBroker(command -> null)) {
      assertThat(send(broker.url(), "orders", "caf" + Character.toString(0xFFFD))).isEqualTo(2);
      assertThat(errors.toString()).contains("TEXT has bytes that are not text");
    }
  }

  @Test
  void aRefusedSendFailsWithTheBrokersReasonOnOneLine() throws Exception {
    var full = new Failure("javax.jms.JMSException", "store\nfull");
    try (var broker =
        new ScriptedBroker(
            command ->
                command instanceof WireMessage
                    ? new ExceptionResponse(command.commandId(), full)
                    : null)) {
      assertThat(send(broker.url(), "orders", "hello")).isOne();
      assertThat(errors.toString().lines())
          .containsExactly("herald: the broker refused: store\\nfull");
    }
  }

  @Test
  void withNoBrokerOneLineSaysSo() throws Exception {
    var stopped = new ScriptedBroker(command -> null);
    stopped.close();
    assertThat(send(stopped.url(), "orders", "hello")).isOne();
    assertThat(errors.toString()).hasLineCount(1).contains("no broker is reachable at localhost:");
  }

  @Test
  void receivePullsOneLongCompressedTextAndAcknowledgesIt() throws Exception {
    String text = "a" + "日😀".repeat(30_000);
    var packed = new ByteArrayOutputStream();
    try (var deflater = new DeflaterOutputStream(packed)) {
      deflater.write(TextBody.encode(text));
    }
    try (var broker = holding(message(BodyType.TEXT, packed.toByteArray()).compressed(true))) {
      assertThat(receive(broker.url(), "orders")).isZero();

      assertThat(printed.toString(UTF_8).lines()).containsExactly(text);
      assertThat(broker.heard(ConsumerInfo.class).get(0).prefetchSize()).isZero();
      assertThat(broker.heard(MessageAck.class)).hasSize(1);
    }
  }

  @Test
  void aMessageThatCannotBePrintedIsNotAcknowledged() throws Exception {
    out.close();
    try (var broker = holding(message(BodyType.TEXT, TextBody.encode("hello")))) {
      assertThat(receive(broker.url(), "orders")).isOne();
      assertThat(errors.toString()).hasLineCount(1).contains("stays on the queue");
      assertThat(broker.heard(MessageAck.class)).isEmpty();
    }
  }

  @Test
  void anEmptyQueueFailsWithOneLine() throws Exception {
    try (var broker =
        new ScriptedBroker(
            command ->
                command instanceof MessagePull pull
                    ? MessageDispatch.empty(pull.consumerId(), pull.destination())
                    : null)) {
      assertThat(receive(broker.url(), "--timeout=2", "orders")).isOne();
      assertThat(errors.toString().lines())
          .containsExactly("herald: no message on orders within 2 s");
      assertThat(broker.heard(MessagePull.class).get(0).timeoutMillis()).isEqualTo(2_000);
    }
  }

  @Test
  void otherBodiesArePrintedWhole() throws Exception {
    byte[] bytes = {1, 2, 3};
    byte[] map = MessageProperties.encode(Map.of("size", 7));
    assertThat(printed(message(BodyType.BYTES, bytes))).isEqualTo(bytes);
    assertThat(printed(message(BodyType.OBJECT, bytes)))
        .asString()
        .isEqualToIgnoringNewLines("AQID");
    assertThat(printed(message(BodyType.MAP, map))).asString().isEqualToIgnoringNewLines("size=7");
  }

  @Test
  void compressedBytesLoseTheirPadding() throws Exception {
    var packed = new ByteArrayOutputStream();
    packed.write(new byte[] {0, 0, 0, 2});
    try (var deflater = new DeflaterOutputStream(packed)) {
      deflater.write(new byte[] {7, 8, 0, 0, 0});
    }
    assertThat(printed(message(BodyType.BYTES, packed.toByteArray()).compressed(true)))
        .containsExactly(7, 8);
  }

  private byte[] printed(Message.Builder message) throws IOException {
    printed.reset();
    try (var broker = holding(message)) {
      assertThat(receive(broker.url(), "orders")).isZero();
    }
    return printed.toByteArray();
  }

  private static Message.Builder message(BodyType type, byte[] content) {
    var id = new MessageId(new ProducerId("ID:shop", 1, 1), 1);
    return Message.builder(id, Destination.queue("orders")).bodyType(type).content(content);
  }

  private static ScriptedBroker holding(Message.Builder message) throws IOException {
    var wire = WireMessage.delivery(message.build(), 1, 0, null, false);
    return new ScriptedBroker(
        command ->
            command instanceof MessagePull pull
                ? new MessageDispatch(pull.consumerId(), pull.destination(), wire, 0)
                : null);
  }

  private int send(String... arguments) {
    return new CommandLine(new SendCommand()).setErr(new PrintWriter(errors)).execute(arguments);
  }

  private int receive(String... arguments) {
    return new CommandLine(new ReceiveCommand(out))
        .setErr(new PrintWriter(errors))
        .execute(arguments);
  }
}
