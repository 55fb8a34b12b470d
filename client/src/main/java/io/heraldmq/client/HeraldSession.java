package io.heraldmq.client;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;

/** What each session of this client offers beyond the standard. */
public interface HeraldSession extends Session, Transformable {
  /** A session mode in which {@link Message#acknowledge} covers that one message. */
  int INDIVIDUAL_ACKNOWLEDGE = 4;

  /**
   * Makes a message that points to content which is already in place.
   *
   * @throws JMSException if the session is closed
   */
  BlobMessage createBlobMessage(URI url) throws JMSException;

  /**
   * Makes a message whose first send uploads the file to {@code jms.blobTransferPolicy.uploadUrl}.
   *
   * @throws JMSException if the session is closed
   */
  BlobMessage createBlobMessage(Path file) throws JMSException;

  /**
   * Makes a message whose first send uploads the stream, without holding it in memory, and closes
   * it.
   *
   * @throws JMSException if the session is closed
   */
  BlobMessage createBlobMessage(InputStream content) throws JMSException;
}
