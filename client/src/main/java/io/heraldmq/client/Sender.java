package io.heraldmq.client;

import io.heraldmq.message.Message;
import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.WireMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Puts one producer's messages on the link, and waits as long as each must be waited for. */
final class Sender {
  // Bounds what is kept for a repeat, where the URL sets no window.
  private static final int USUAL_WINDOW_BYTES = 16 << 20;

  // More than a frame adds to a message, short of very long names.
  private static final int FRAME_OVERHEAD_BYTES = 1_024;

  private final ClientSession session;
  private final Link link;
  private final Settings.Sending settings;
  private final boolean failsOver;
  private final FrameWriter.Pace pace = new FrameWriter.Pace();
  private final AtomicBoolean toldOfLoss = new AtomicBoolean();
  private long unconfirmedBytes;

  Sender(ClientSession session) {
    this.session = session;
    link = session.connection.link;
    settings = session.connection.settings.sending();
    failsOver = session.connection.settings.failover() != null;
  }

  void send(Message message, jakarta.jms.Message original, @Nullable CompletionListener listener)
      throws JMSException {
    checkSize(message);
    Transaction transaction = session.transaction();
    if (listener != null) {
      Completions.Send send =
          session.completions.add(asking(message, transaction), transaction, original, listener);
      try {
        submit(send.command, send, transaction);
      } catch (JMSException e) {
        session.completions.cancel(send);
        throw e;
      }
    } else if (settings.alwaysWaits()
        || (message.persistent() && transaction == null && !settings.neverWaits())) {
      var request = new Request(asking(message, transaction), Request.IfLost.REPEAT, transaction);
      link.call(
          request, Math.min(settings.timeoutMillis(), session.connection.settings.requestMillis()));
    } else if (transaction == null
        && (settings.windowBytes() > 0 || (failsOver && message.persistent()))) {
      sendInWindow(message);
    } else {
      submit(WireMessage.send(0, false, message, idOf(transaction)), null, transaction);
    }
  }

  /** The broker would drop the connection, and after a failover would get the same frame again. */
  private void checkSize(Message message) throws JMSException {
    FrameWriter writer = link.writer();
    writer = writer == null ? link.awaitWriter(settings.timeoutMillis()) : writer;
    if (message.footprintBytes() > writer.mostFrameBytes() - FRAME_OVERHEAD_BYTES) {
      throw new ResourceAllocationException(
          "A message of about %d bytes does not fit the broker's largest frame, of %d"
              .formatted(message.footprintBytes(), writer.mostFrameBytes()));
    }
  }

  private void sendInWindow(Message message) throws JMSException {
    int bytes = message.footprintBytes();
    reserve(bytes);
    Request request =
        new Request(asking(message, null), Request.IfLost.REPEAT, null) {
          @Override
          void wake() {
            release(bytes);
            JMSException refusal = reply() == null ? null : problem();
            if (refusal != null) {
              session.connection.report(refusal);
            } else if (reply() == null && link.isClosing() && !toldOfLoss.getAndSet(true)) {
              // Any other end of the connection is reported by itself.
              session.connection.report(
                  new JMSException(
                      "The connection was closed before the broker confirmed all that was sent to "
                          + "it, so messages may be lost"));
            }
          }
        };
    try {
      submit(request.command, request, null);
    } catch (JMSException e) {
      release(bytes);
      throw e;
    }
  }

  private synchronized void reserve(int bytes) throws JMSException {
    int windowBytes = settings.windowBytes() > 0 ? settings.windowBytes() : USUAL_WINDOW_BYTES;
    while (unconfirmedBytes >= windowBytes) {
      Deadline.await(this, Long.MAX_VALUE);
    }
    unconfirmedBytes += bytes;
  }

  private synchronized void release(int bytes) {
    unconfirmedBytes -= bytes;
    notifyAll();
  }

  private void submit(Command command, @Nullable Request request, @Nullable Transaction transaction)
      throws JMSException {
    link.submit(command, request, transaction, settings.timeoutMillis()).flushAt(pace);
  }

  private WireMessage asking(Message message, @Nullable Transaction transaction) {
    return WireMessage.send(link.nextId(), true, message, idOf(transaction));
  }

  private static @Nullable TransactionId idOf(@Nullable Transaction transaction) {
    return transaction == null ? null : transaction.id;
  }
}
