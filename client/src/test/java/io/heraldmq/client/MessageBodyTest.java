package io.heraldmq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Section 3.11: bodies, their modes and their conversions. */
class MessageBodyTest {
  @Test
  void aPropertyWidensAndParsesButNeverNarrows() throws Exception {
    var message = new ClientMessage();
    message.setShortProperty("small", (short) 7);
    message.setStringProperty("text", "12");
    message.setFloatProperty("real", 1.5f);

    assertThat(message.getLongProperty("small")).isEqualTo(7);
    assertThat(message.getByteProperty("text")).isEqualTo((byte) 12);
    assertThat(message.getDoubleProperty("real")).isEqualTo(1.5);
    assertThat(message.getStringProperty("real")).isEqualTo("1.5");
    assertThrows(MessageFormatException.class, () -> message.getByteProperty("small"));
    assertThrows(MessageFormatException.class, () -> message.getIntProperty("real"));
    assertThrows(MessageFormatException.class, () -> message.getBooleanProperty("small"));
  }

  @Test
  void aMissingPropertyIsConvertedLikeANullString() throws Exception {
    var message = new ClientMessage();

    assertThat(message.getBooleanProperty("none")).isFalse();
    assertThat(message.getStringProperty("none")).isNull();
    assertThrows(NumberFormatException.class, () -> message.getIntProperty("none"));
    assertThrows(NullPointerException.class, () -> message.getDoubleProperty("none"));
  }

  @Test
  void aValueThatCannotTravelIsRefusedWhenItIsSet() {
    var message = new ClientMessage();

    assertThrows(IllegalArgumentException.class, () -> message.setIntProperty("", 1));
    assertThrows(MessageFormatException.class, () -> message.setObjectProperty("a", 'c'));
    assertThrows(
        MessageFormatException.class, () -> message.setObjectProperty("a", List.of(new Object())));
  }

  @Test
  void bytesAreWriteOnlyUntilAResetAndAFailedReadDoesNotMoveOn() throws Exception {
    var message = new BytesContent();
    message.writeShort((short) -1);
    assertThrows(MessageNotReadableException.class, message::readByte);
    message.reset();

    assertThrows(MessageNotWriteableException.class, () -> message.writeInt(1));
    assertThrows(MessageEOFException.class, message::readInt);
    assertThrows(MessageEOFException.class, message::readUTF);
    assertThat(message.readUnsignedShort()).isEqualTo(65_535);
    assertThat(message.readBytes(new byte[1])).isEqualTo(-1);
  }

  @Test
  void writingMoreBytesDoesNotChangeWhatWasSent() throws Exception {
    var message = new BytesContent();
    message.writeBytes(new byte[] {1, 2});
    byte[] sent = message.encodeBody();
    message.clearBody();
    message.writeBytes(new byte[] {3, 4});
    message.writeByte((byte) 5);

    assertThat(sent).containsExactly(1, 2);
    assertThat(message.getBody(byte[].class)).containsExactly(3, 4, 5);
  }

  @Test
  void aStreamsBytesAreReadInPiecesAndAFailedReadDoesNotMoveOn() throws Exception {
    var message = new StreamContent();
    message.writeBytes(new byte[] {1, 2, 3, 4});
    message.writeString("x");
    message.reset();
    byte[] piece = new byte[2];

    assertThat(message.readBytes(piece)).isEqualTo(2);
    assertThrows(MessageFormatException.class, message::readString);
    assertThat(message.readBytes(piece)).isEqualTo(2);
    assertThat(piece).containsExactly(3, 4);
    assertThat(message.readBytes(piece)).isEqualTo(-1);
    assertThrows(NumberFormatException.class, message::readInt);
    assertThat(message.readString()).isEqualTo("x");
    assertThrows(MessageEOFException.class, message::readObject);
  }

  @Test
  void aBodyIsAssignableToItsOwnTypeAndAnAbsentOneToAny() throws Exception {
    var text = new TextContent();
    assertThat(text.isBodyAssignableTo(Integer.class)).isTrue();
    text.setText("a");

    assertThat(text.getBody(CharSequence.class)).hasToString("a");
    assertThrows(MessageFormatException.class, () -> text.getBody(Integer.class));
    assertThat(new MapContent().getBody(Integer.class)).isNull();
    assertThat(new StreamContent().isBodyAssignableTo(Object.class)).isFalse();
  }
}
