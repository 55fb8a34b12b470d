package io.heraldmq.admin.api;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.json.Json;
import io.heraldmq.admin.json.MessageJson;
import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import java.util.Map;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Browsing and sending. */
final class MessageEndpoints {
  private static final int USUAL_PAGE = 50;
  private static final int USUAL_PREVIEW = 1_024;
  private static final int LONGEST_PREVIEW = 16 << 10;
  private static final int USUAL_BODY = 1 << 20;
  private static final int LONGEST_SEND_BYTES = 4 << 20;

  private MessageEndpoints() {}

  static void addTo(Api api) {
    api.get("/queues/{name}/messages", MessageEndpoints::browse);
    api.get("/queues/{name}/messages/{id}", MessageEndpoints::show);
    api.get("/scheduled", MessageEndpoints::scheduled);
    addSend(api, "/queues/{name}/messages", Destination.Kind.QUEUE);
    addSend(api, "/topics/{name}/messages", Destination.Kind.TOPIC);
  }

  private static void addSend(Api api, String path, Destination.Kind kind) {
    api.add("POST", path, call -> send(call, kind), route -> route.bodyLimit(LONGEST_SEND_BYTES));
  }

  private static void browse(Call call) {
    reply(call, call.admin().browse(call.queue(), pageOf(call), call.text("from"), call.caller()));
  }

  private static void scheduled(Call call) {
    reply(call, call.admin().scheduled(pageOf(call), call.text("from"), call.caller()));
  }

  private static void show(Call call) {
    int limit = (int) call.number("bodyLimit", USUAL_BODY, 0, Integer.MAX_VALUE);
    MessagePage.Item item = call.admin().message(call.queue(), call.path("id"), call.caller());
    call.reply(MessageJson.readable(item, limit));
  }

  private static void send(Call call, Destination.Kind kind) {
    Changes changes = call.changes();
    MessageId id = call.admin().newMessageId();
    Message message =
        MessageJson.read(
            Json.read(call.exchange().request().body()),
            call.named(kind),
            id,
            System.currentTimeMillis());
    changes.send(message.toBuilder().id(id).build());
    call.reply(Map.of("id", id.toString()));
  }

  private static Selection pageOf(Call call) {
    return new Selection(
        Admin.selector(call.text("selector")),
        null,
        call.number("limit", USUAL_PAGE, 1, Admin.MOST_PER_PAGE));
  }

  private static void reply(Call call, MessagePage page) {
    int limit = (int) call.number("bodyLimit", USUAL_PREVIEW, 0, LONGEST_PREVIEW);
    ObjectNode out = Json.object();
    ArrayNode items = out.putArray("items");
    page.items().forEach(item -> items.add(MessageJson.readable(item, limit)));
    call.reply(out.put("next", page.next()).put("scanned", page.scanned()));
  }
}
