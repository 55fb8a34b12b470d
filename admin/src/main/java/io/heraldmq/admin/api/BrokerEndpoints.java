package io.heraldmq.admin.api;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.Caller;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.json.Fields;
import io.heraldmq.admin.json.Json;
import io.heraldmq.engine.view.BridgeView;
import io.heraldmq.engine.view.ConnectionView;
import io.heraldmq.engine.view.ConsumerView;
import io.heraldmq.engine.view.ProducerView;
import io.heraldmq.engine.view.SubscriptionView;
import io.heraldmq.engine.view.TransactionView;
import io.heraldmq.message.Destination;
import java.util.List;

/** The broker as a whole, its clients and their subscriptions. */
final class BrokerEndpoints {
  private BrokerEndpoints() {}

  static void addTo(Api api) {
    api.get("/about", BrokerEndpoints::about);
    api.get("/broker", call -> call.reply(call.admin().broker()));
    api.add("POST", "/reset-statistics", BrokerEndpoints::resetStatistics);
    api.get(
        "/connections",
        call -> list(call, ConnectionView.class, call.admin().connections(), "clientId"));
    api.add("DELETE", "/connections/{id}", BrokerEndpoints::disconnect);
    api.get("/bridges", call -> list(call, BridgeView.class, call.admin().bridges(), "name"));
    api.add("POST", "/bridges/release", BrokerEndpoints::releaseInDoubt);
    api.get("/consumers", BrokerEndpoints::consumers);
    api.get("/producers", call -> list(call, ProducerView.class, call.admin().producers(), "id"));
    api.get(
        "/transactions",
        call -> list(call, TransactionView.class, call.admin().transactions(), "id"));
    api.get(
        "/subscriptions",
        call -> list(call, SubscriptionView.class, call.admin().subscriptions(), "clientId"));
    api.add("POST", "/subscriptions", BrokerEndpoints::subscribe);
    api.add("DELETE", "/subscriptions", BrokerEndpoints::unsubscribe);
  }

  private static void about(Call call) {
    Caller caller = call.caller();
    call.reply(
        Json.fieldsOf(call.admin().about())
            .put("userName", caller.identity().name())
            .put("admin", caller.identity().isAdmin()));
  }

  private static void resetStatistics(Call call) {
    call.changes().resetStatistics(call.body("destination").destination("destination"));
    call.replyDone();
  }

  private static void disconnect(Call call) {
    call.changes().disconnect(call.path("id"));
    call.replyDone();
  }

  private static void releaseInDoubt(Call call) {
    call.changes().releaseInDoubt(call.body("brokerId").requiredText("brokerId"));
    call.replyDone();
  }

  private static void consumers(Call call) {
    list(call, ConsumerView.class, call.admin().consumers(call.destination("destination")), "id");
  }

  private static void subscribe(Call call) {
    Changes changes = call.changes();
    Fields body = call.body("clientId", "name", "topic", "selector");
    changes.subscribe(
        body.requiredText("clientId"),
        body.requiredText("name"),
        Destination.parse(body.requiredText("topic"), Destination.Kind.TOPIC),
        Admin.selector(body.text("selector")));
    call.replyDone();
  }

  private static void unsubscribe(Call call) {
    call.changes()
        .unsubscribe(requireNonNullElse(call.text("clientId"), ""), call.requiredText("name"));
    call.replyDone();
  }

  private static <T extends Record> void list(Call call, Class<T> type, List<T> all, String sort) {
    call.reply(Listing.of(call, type, all, sort));
  }
}
