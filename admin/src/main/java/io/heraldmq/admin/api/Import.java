package io.heraldmq.admin.api;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.json.Json;
import io.heraldmq.admin.json.MessageJson;
import io.heraldmq.engine.Controls;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Message;
import io.heraldmq.protocols.http.BodySink;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads JSON lines into a queue. It stops at the first bad line, with all before it imported. */
final class Import implements BodySink {
  private static final int BATCH_MESSAGES = 1_000;
  private static final long BATCH_BYTES = 2 << 20;

  private final Call call;
  private final Admin admin;
  private final Changes changes;
  private final long longestLineBytes = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final List<Message> batch = new ArrayList<>();
  private long batchBytes;
  private long lineNumber = 1;
  private long imported;
  private @Nullable AdminException failure;

  Import(Call call) {
    this.call = call;
    admin = call.admin();
    changes = call.changes();
  }

  void start() {
    call.exchange().receive(this);
  }

  /**
   * After a failure it reads on and drops the rest, since a client listens only once it is done.
   */
  @Override
  public synchronized void accept(byte[] piece) {
    if (failure == null) {
      attempt(() -> split(piece));
    }
  }

  @Override
  public synchronized void end() {
    accept(new byte[] {'\n'});
    attempt(this::flush);
    if (failure == null) {
      call.reply(Map.of("imported", imported));
    } else {
      call.reply(
          Call.statusOf(failure), Map.of("error", failure.getMessage(), "imported", imported));
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (AdminException refusal) {
      failure = refusal;
    }
  }

  private void split(byte[] piece) {
    int start = 0;
    for (int i = 0; i < piece.length; i++) {
      if (piece[i] == '\n') {
        append(piece, start, i);
        endLine();
        start = i + 1;
      }
    }
    append(piece, start, piece.length);
  }

  private void append(byte[] piece, int start, int end) {
    if (line.size() + (end - start) > longestLineBytes) {
      throw AdminException.invalid(
          "Line %d has over %d bytes. A larger heap allows more"
              .formatted(lineNumber, longestLineBytes));
    }
    line.write(piece, start, end - start);
  }

  private void endLine() {
    try {
      JsonNode json = Json.read(line.toByteArray());
      if (!json.isMissingNode()) {
        Message message =
            MessageJson.read(json, call.queue(), admin.newMessageId(), System.currentTimeMillis());
        Controls.checkAddresses(message);
        batch.add(message);
        batchBytes += line.size();
      }
    } catch (AdminException | Refusal bad) {
      throw AdminException.invalid("Line " + lineNumber + ": " + bad.getMessage());
    }
    line.reset();
    lineNumber++;
    if (batch.size() >= BATCH_MESSAGES || batchBytes >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() {
    List<Message> messages = List.copyOf(batch);
    batch.clear();
    batchBytes = 0;
    if (!messages.isEmpty()) {
      changes.restore(call.queue(), messages);
      imported += messages.size();
    }
  }
}
