package io.heraldmq.admin.jmx;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.view.ConnectionView;
import io.heraldmq.engine.view.ProducerView;

/** The beans of connections, consumers and producers. */
final class ClientBeans {
  private ClientBeans() {}

  static BeanType<ConnectionView> connection(Catalog catalog) {
    return BeanType.<ConnectionView>named("Connection")
        .text("ClientId", ConnectionView::clientId)
        .text("UserName", ConnectionView::userName)
        .text("RemoteAddress", ConnectionView::remoteAddress)
        .flag("Active", view -> true)
        .flag("Slow", ConnectionView::slow)
        .flag("Blocked", ConnectionView::blocked)
        .names(
            "Consumers",
            view -> catalog.subscribers.namesBy("connection", Subscriber::connectionId, view.id()))
        .names(
            "Producers",
            view -> catalog.producers.namesBy("connection", ProducerView::connectionId, view.id()))
        .command("stop", (view, call) -> call.changes().disconnect(view.id()));
  }

  static BeanType<Subscriber> consumer() {
    return subscriber("Consumer");
  }

  static BeanType<Subscriber> durableSubscriber() {
    return subscriber("DurableSubscriber")
        .command(
            "destroy",
            (each, call) ->
                call.changes()
                    .unsubscribe(each.clientId(), requireNonNull(each.subscriptionName())));
  }

  static BeanType<ProducerView> producer() {
    return BeanType.<ProducerView>named("Producer")
        .text("ProducerId", ProducerView::id)
        .text("ClientId", ProducerView::clientId)
        .text("ConnectionId", ProducerView::connectionId)
        .text("UserName", ProducerView::userName)
        .text(
            "DestinationName",
            view -> view.destination() == null ? "NOTSET" : view.destination().name())
        .flag("ProducerBlocked", ProducerView::blocked);
  }

  private static BeanType<Subscriber> subscriber(String kind) {
    return BeanType.<Subscriber>named(kind)
        .text("ClientId", Subscriber::clientId)
        .text("ConnectionId", Subscriber::connectionId)
        .text("DestinationName", each -> each.destination().name())
        .text("SubscriptionName", Subscriber::subscriptionName)
        .text("Selector", Subscriber::selector)
        .flag("Active", Subscriber::active)
        .flag("Durable", Subscriber::durable)
        .flag("SlowConsumer", Subscriber::slow)
        .count("EnqueueCounter", Subscriber::enqueued)
        .count("DequeueCounter", Subscriber::dequeued)
        .count("DispatchedCounter", Subscriber::dispatched)
        .intCount("PrefetchSize", Subscriber::prefetch)
        .intCount("PendingQueueSize", Subscriber::pending)
        .intCount("DispatchedQueueSize", Subscriber::inFlight)
        .intCount("MessageCountAwaitingAcknowledge", Subscriber::inFlight);
  }
}
