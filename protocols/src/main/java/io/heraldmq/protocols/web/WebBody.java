package io.heraldmq.protocols.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.TextBody;
import io.heraldmq.protocols.text.Transformation;
import java.io.IOException;

/** A message's body for HTTP. No type is one that a browser would show as a page. */
final class WebBody {

  private static final String TEXT = "text/plain; charset=utf-8";

  final String contentType;
  final byte[] bytes;

  private WebBody(String contentType, byte[] bytes) {
    this.contentType = contentType;
    this.bytes = bytes;
  }

  static WebBody of(Parcel parcel, int mostBytes) {
    Message message = parcel.message();
    try {
      byte[] plain = Bodies.plain(message, mostBytes);
      if (plain.length > mostBytes) {
        throw new IOException("its body has over " + mostBytes + " bytes");
      }
      Transformation json =
          plain.length > Transformation.MOST_BYTES ? null : Transformation.of(message, null);
      if (json != null) {
        return new WebBody("application/json", json.document().getBytes(UTF_8));
      } else if (message.bodyType() == BodyType.TEXT) {
        return new WebBody(TEXT, TextBody.decode(plain).getBytes(UTF_8));
      } else if (message.blob() != null && message.blob().url() != null) {
        return new WebBody(TEXT, message.blob().url().getBytes(UTF_8));
      }
      return new WebBody("application/octet-stream", plain);
    } catch (IOException | MalformedPropertiesException e) {
      throw new UnreadableException(parcel, e);
    }
  }
}
