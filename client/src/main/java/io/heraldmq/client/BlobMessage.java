package io.heraldmq.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A message whose content travels outside the broker, which carries only its URL. {@link
 * HeraldSession} makes one.
 */
public interface BlobMessage extends HeraldMessage {
  /**
   * Returns where the content is.
   *
   * @return null until a file or stream has been uploaded, which a send does
   */
  @Nullable URI getUrl();

  /**
   * Opens the content. Since the sender chose the URL, it must lie under this connection's {@code
   * jms.blobTransferPolicy.uploadUrl}; fetch any other yourself, from {@link #getUrl}.
   *
   * @return a stream that the caller closes
   * @throws IOException if the content is elsewhere or cannot be read
   */
  InputStream getInputStream() throws IOException;

  /**
   * Deletes the content, on the terms of {@link #getInputStream}. Nothing else ever does.
   *
   * @throws IOException if the content is elsewhere or cannot be deleted
   */
  void deleteContent() throws IOException;

  /** Returns the content's media type, {@code application/octet-stream} unless it was set. */
  String getMimeType();

  /** Sets the content's media type. */
  void setMimeType(String mimeType);
}
