package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Blob;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.MessageId;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A message that names its content by URL. */
final class BlobContent extends ClientMessage implements BlobMessage {
  interface Source {
    InputStream open() throws IOException;
  }

  private final BlobStore store;
  private @Nullable Source source;
  private @Nullable String url;
  private String mimeType = "application/octet-stream";

  BlobContent(BlobStore store, @Nullable Blob blob) {
    this.store = store;
    if (blob != null) {
      url = blob.url();
      mimeType = requireNonNullElse(blob.mimeType(), mimeType);
    }
  }

  static BlobContent toUpload(BlobStore store, Source source) {
    var message = new BlobContent(store, null);
    message.source = source;
    return message;
  }

  /** After a failed upload, what is left of a stream must not pass for the whole. */
  static Source once(InputStream content) {
    var opened = new AtomicBoolean();
    return () -> {
      if (opened.getAndSet(true)) {
        throw new IOException("an earlier send has used up its stream");
      }
      return content;
    };
  }

  /** Uploads the content, the first time that it is sent. */
  Blob publish(MessageId id) throws JMSException {
    if (url == null && source != null) {
      try (InputStream in = source.open()) {
        url = store.upload(id, in).toString();
      } catch (IOException e) {
        throw Errors.of("The blob could not be uploaded: " + e, e);
      }
    }
    return new Blob(url, mimeType, false);
  }

  @Override
  BodyType bodyType() {
    return BodyType.BLOB;
  }

  @Override
  public @Nullable URI getUrl() {
    try {
      return url == null ? null : new URI(url);
    } catch (URISyntaxException e) {
      throw Errors.unchecked(unreadable(e));
    }
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return store.open(url);
  }

  @Override
  public void deleteContent() throws IOException {
    store.delete(url);
  }

  @Override
  public String getMimeType() {
    return mimeType;
  }

  @Override
  public void setMimeType(String mimeType) {
    this.mimeType = mimeType;
  }
}
