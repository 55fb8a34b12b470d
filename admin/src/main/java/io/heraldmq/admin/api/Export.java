package io.heraldmq.admin.api;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.Caller;
import io.heraldmq.admin.json.Json;
import io.heraldmq.admin.json.MessageJson;
import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Destination;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Writes a queue's messages as JSON lines, and leaves them where they are. */
final class Export extends Feed {
  private final Admin admin;
  private final Caller caller;
  private final Destination queue;
  private final Selection selection;
  private @Nullable MessagePage page;

  Export(Call call, Executor workers) {
    super(call.exchange(), workers);
    admin = call.admin();
    caller = call.caller();
    queue = call.queue();
    selection = new Selection(Admin.selector(call.text("selector")), null, Admin.MOST_PER_PAGE);
  }

  void start() {
    page = admin.export(queue, selection, null, caller);
    begin("application/x-ndjson");
  }

  @Override
  byte @Nullable [] nextPiece() {
    if (page == null) {
      return null;
    }
    var lines = new ByteArrayOutputStream();
    for (MessagePage.Item item : page.items()) {
      lines.writeBytes(Json.write(MessageJson.exact(item)));
      lines.write('\n');
    }

    String next = page.next();
    page = next == null ? null : admin.export(queue, selection, next, caller);
    return lines.toByteArray();
  }
}
