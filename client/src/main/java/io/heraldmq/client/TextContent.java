package io.heraldmq.client;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.TextBody;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.io.UTFDataFormatException;
import org.jspecify.annotations.Nullable;

/** A message whose body is a string. */
final class TextContent extends ClientMessage implements TextMessage {
  private @Nullable String text;

  @Override
  BodyType bodyType() {
    return BodyType.TEXT;
  }

  @Override
  byte @Nullable [] encodeBody() throws JMSException {
    return text == null ? receivedBody() : TextBody.encode(text);
  }

  @Override
  @Nullable Object body() throws JMSException {
    return getText();
  }

  @Override
  public void clearBody() {
    super.clearBody();
    text = null;
  }

  @Override
  public void setText(@Nullable String text) throws JMSException {
    checkWritable();
    this.text = text;
  }

  @Override
  public @Nullable String getText() throws JMSException {
    if (text == null) {
      byte[] body = receivedBody();
      try {
        text = body == null ? null : TextBody.decode(body);
      } catch (UTFDataFormatException e) {
        throw unreadable(e);
      }
    }
    return text;
  }
}
