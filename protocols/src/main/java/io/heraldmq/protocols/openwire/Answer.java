package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConnectionError;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.ProducerAck;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.Response;
import io.heraldmq.openwire.WireMessage;
import org.jspecify.annotations.Nullable;

/** The frame that tells a client how one of its commands went. */
final class Answer implements Receipt {
  // The stock client charges this for each message, besides its content and properties.
  private static final int WINDOW_OVERHEAD_BYTES = 1_024;

  private final Wire wire;
  private final int commandId;
  private final Wish wish;
  private @Nullable Command success;
  private long numbersElsewhere;

  Answer(Wire wire, Command command) {
    this(wire, command, command.responseRequired() ? Wish.REPLY : Wish.NONE);
  }

  private Answer(Wire wire, Command command, Wish wish) {
    this.wire = wire;
    this.wish = wish;
    commandId = command.commandId();
  }

  static Answer toSend(Wire wire, WireMessage send, ProducerDetails producer) {
    if (send.responseRequired() || producer.windowBytes() <= 0) {
      return new Answer(wire, send);
    }
    Message message = send.message();
    int size = WINDOW_OVERHEAD_BYTES + length(message.content()) + length(message.properties());
    var answer = new Answer(wire, send, Wish.CREDIT);
    answer.success = new ProducerAck(producer.id(), size);
    return answer;
  }

  /** In place of the plain response. */
  void succeedWith(Reply reply) {
    success = reply;
  }

  void setNumbersElsewhere(long count) {
    numbersElsewhere = count;
  }

  @Override
  public long numbersElsewhere() {
    return numbersElsewhere;
  }

  @Override
  public Wish wish() {
    return wish;
  }

  @Override
  public void confirm() {
    wire.write(success != null ? success : new Response(commandId));
  }

  @Override
  public void refuse(Refusal refusal) {
    Failure failure = Failures.of(refusal);
    wire.write(
        wish == Wish.REPLY
            ? new ExceptionResponse(commandId, failure)
            : new ConnectionError(failure, null));
    if (wish == Wish.CREDIT) {
      // Its window would otherwise never open again.
      confirm();
    }
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
