package io.heraldmq.admin.api;

import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.message.Destination;
import java.util.List;
import java.util.Map;

/** Queues and topics, their switches, and the two questions: why, and trace. */
final class DestinationEndpoints {
  private DestinationEndpoints() {}

  static void addTo(Api api) {
    addKind(api, "/queues", Destination.Kind.QUEUE);
    addKind(api, "/topics", Destination.Kind.TOPIC);
    api.add("POST", "/queues/{name}/pause", call -> setPaused(call, true));
    api.add("POST", "/queues/{name}/resume", call -> setPaused(call, false));
    api.add("POST", "/queues/{name}/release-groups", DestinationEndpoints::releaseGroups);
    api.get("/queues/{name}/why", call -> call.reply(call.admin().why(call.queue())));
    api.get(
        "/trace", call -> call.reply(call.admin().trace(call.requiredText("id"), call.caller())));
    api.get("/traced", call -> call.reply(Map.of("items", call.admin().traced())));
    api.add("PUT", "/traced/{name}", call -> setTraced(call, true));
    api.add("DELETE", "/traced/{name}", call -> setTraced(call, false));
  }

  private static void addKind(Api api, String path, Destination.Kind kind) {
    api.get(path, call -> list(call, kind == Destination.Kind.QUEUE));
    api.get(path + "/{name}", call -> call.reply(call.admin().destination(call.named(kind))));
    api.add(
        "PUT",
        path + "/{name}",
        call -> {
          call.changes().create(call.named(kind));
          call.replyDone();
        });
    api.add(
        "DELETE",
        path + "/{name}",
        call -> {
          call.changes().delete(call.named(kind));
          call.replyDone();
        });
  }

  private static void list(Call call, boolean queues) {
    List<DestinationView> views =
        call.admin().destinations().stream()
            .filter(view -> view.destination().isQueue() == queues)
            .toList();
    call.reply(Listing.of(call, DestinationView.class, views, "name"));
  }

  private static void setPaused(Call call, boolean paused) {
    call.changes().setPaused(call.queue(), paused);
    call.replyDone();
  }

  private static void releaseGroups(Call call) {
    call.changes().releaseGroups(call.queue(), call.body("group").text("group"));
    call.replyDone();
  }

  private static void setTraced(Call call, boolean on) {
    call.changes().setTraced(call.queue(), on);
    call.replyDone();
  }
}
