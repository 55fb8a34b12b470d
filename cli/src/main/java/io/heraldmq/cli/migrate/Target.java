package io.heraldmq.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MigrationStep;
import io.heraldmq.message.MigrationStep.Action;
import io.heraldmq.message.MigrationStep.Field;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** The Herald that takes the messages. It confirms a step once that is on disk. */
final class Target implements AutoCloseable {
  static final String JOB_ID = "scheduledJobId";

  // More than the headers that the estimate of a message's size leaves out.
  private static final int SPARE_FRAME_BYTES = 1_024;

  private final Wire wire;
  private final String source;

  private Target(Wire wire, String source) {
    this.wire = wire;
    this.source = source;
  }

  static Target open(Endpoint herald, Endpoint source) throws IOException, Refused {
    var target = new Target(Wire.open(herald, Wire.CLIENT_ID, null), source.toString());
    try {
      if (!target.wire.socket.isHerald()) {
        throw new Refused(herald + " is not Herald. Are --from and --to the right way round?");
      }
      target.perform(new MigrationStep(Action.CHECK));
      return target;
    } catch (IOException | Refused e) {
      target.close();
      throw e;
    }
  }

  /** An ID can come to one queue twice, as a dead letter does, but not at the same moment. */
  static String receiptOf(Holder holder, Message message) {
    MessageId id = message.id();
    return hash(holder, id.producer(), id.sequence(), id, message.brokerInTime());
  }

  static String receiptOfJob(Object jobId) {
    return hash("job", jobId);
  }

  void perform(MigrationStep step) throws IOException, Refused {
    await(wire.post(step.wrap(wire.newMessage(MigrationStep.ADDRESS).build())));
  }

  /** Returns what to {@link #await}. */
  int post(MigrationStep step, Message message) throws Refused {
    Message request = step.with(Field.SOURCE, source).wrap(message);
    if (request.footprintBytes() > wire.socket.mostFrameBytes() - SPARE_FRAME_BYTES) {
      throw new Refused(
          "message %s is too large for Herald's frames of %d bytes"
              .formatted(message.id(), wire.socket.mostFrameBytes()));
    }
    return wire.post(request);
  }

  void await(int posted) throws IOException, Refused {
    wire.await(posted);
  }

  /** Call it only once the old broker can never offer those messages again. */
  void forget(List<String> receipts) throws IOException, Refused {
    perform(new MigrationStep(Action.FORGET).with(Field.RECEIPTS, String.join(" ", receipts)));
  }

  /** Call it only once the old broker is empty. */
  void finish() throws IOException, Refused {
    perform(new MigrationStep(Action.FINISH).with(Field.SOURCE, source));
  }

  @Override
  public void close() {
    wire.close();
  }

  private static String hash(Object... parts) {
    return UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8)).toString();
  }
}
