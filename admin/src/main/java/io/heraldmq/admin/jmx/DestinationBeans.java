package io.heraldmq.admin.jmx;

import static io.heraldmq.admin.jmx.Invocation.finish;

import io.heraldmq.engine.view.BrokerView;
import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.engine.view.Selection;
import javax.management.openmbean.CompositeData;

/** The beans of queues and topics. */
final class DestinationBeans {
  private DestinationBeans() {}

  static BeanType<DestinationView> topic(Catalog catalog) {
    return destination("Topic", catalog);
  }

  static BeanType<DestinationView> queue(Catalog catalog) {
    return destination("Queue", catalog)
        .flag("Paused", DestinationView::paused)
        .command("pause", (view, call) -> call.changes().setPaused(view.destination(), true))
        .command("resume", (view, call) -> call.changes().setPaused(view.destination(), false))
        .command("purge", (view, call) -> finish(call.changes().purge(view.destination())))
        .command(
            "removeMessageGroup name",
            (view, call) -> call.changes().releaseGroups(view.destination(), call.text(0)))
        .command(
            "removeAllMessageGroups",
            (view, call) -> call.changes().releaseGroups(view.destination(), null))
        .operation("browse", CompositeData[].class, BrowsedMessages::browse)
        .operation("browse selector", CompositeData[].class, BrowsedMessages::browse)
        .operation("getMessage id", CompositeData.class, BrowsedMessages::find)
        .operation("retryMessages", int.class, (view, call) -> retry(view, call, Selection.ALL))
        .operation(
            "retryMessage id", boolean.class, (view, call) -> retry(view, call, call.message()) > 0)
        .operation(
            "removeMessage id",
            boolean.class,
            (view, call) -> remove(view, call, call.message()) > 0)
        .operation(
            "moveMessageTo id queue",
            boolean.class,
            (view, call) -> move(view, call, call.message()) > 0)
        .operation(
            "copyMessageTo id queue",
            boolean.class,
            (view, call) -> copy(view, call, call.message()) > 0)
        .operation("removeMatchingMessages selector", int.class, DestinationBeans::removeAll)
        .operation("removeMatchingMessages selector max", int.class, DestinationBeans::removeAll)
        .operation("moveMatchingMessagesTo selector queue", int.class, DestinationBeans::moveAll)
        .operation(
            "moveMatchingMessagesTo selector queue max", int.class, DestinationBeans::moveAll)
        .operation("copyMatchingMessagesTo selector queue", int.class, DestinationBeans::copyAll)
        .operation(
            "copyMatchingMessagesTo selector queue max", int.class, DestinationBeans::copyAll);
  }

  private static BeanType<DestinationView> destination(String kind, Catalog catalog) {
    return BeanType.<DestinationView>named(kind)
        .text("Name", DestinationView::name)
        .count("QueueSize", view -> view.counts().size())
        .count("EnqueueCount", view -> view.counts().enqueued())
        .count("DequeueCount", view -> view.counts().dequeued())
        .count("DispatchCount", view -> view.counts().dispatched())
        .count("InFlightCount", view -> view.counts().inFlight())
        .count("ExpiredCount", view -> view.counts().expired())
        .count("ConsumerCount", DestinationView::consumers)
        .count("ProducerCount", DestinationView::producers)
        .intCount(
            "MemoryPercentUsage",
            view ->
                BrokerView.Usage.of(view.counts().memoryBytes(), view.memoryLimitBytes()).percent())
        .count("MemoryUsageByteCount", view -> view.counts().memoryBytes())
        .count("MemoryLimit", DestinationView::memoryLimitBytes)
        .count("MinEnqueueTime", view -> view.counts().minWaitMillis())
        .count("MaxEnqueueTime", view -> view.counts().maxWaitMillis())
        .attribute("AverageEnqueueTime", double.class, view -> view.counts().averageWaitMillis())
        .count("AverageMessageSize", view -> view.counts().averageMessageBytes())
        .count("BlockedSends", DestinationView::blockedSends)
        .flag("DLQ", DestinationView::deadLetterQueue)
        .names(
            "Subscriptions",
            view ->
                catalog.subscribers.namesBy(
                    "destination", Subscriber::destination, view.destination()))
        .command(
            "resetStatistics", (view, call) -> call.changes().resetStatistics(view.destination()))
        .operation("sendTextMessage body", String.class, TextSends::plain)
        .operation("sendTextMessage body user password", String.class, TextSends::plain)
        .operation("sendTextMessage headers body", String.class, TextSends::withHeaders)
        .operation(
            "sendTextMessage headers body user password", String.class, TextSends::withHeaders);
  }

  private static int removeAll(DestinationView view, Invocation call) {
    return remove(view, call, call.matching());
  }

  private static int moveAll(DestinationView view, Invocation call) {
    return move(view, call, call.matching());
  }

  private static int copyAll(DestinationView view, Invocation call) {
    return copy(view, call, call.matching());
  }

  private static int retry(DestinationView view, Invocation call, Selection which) {
    return finish(call.changes().retry(view.destination(), which));
  }

  private static int remove(DestinationView view, Invocation call, Selection which) {
    return finish(call.changes().deleteMessages(view.destination(), which));
  }

  private static int move(DestinationView view, Invocation call, Selection which) {
    return finish(call.changes().move(view.destination(), which, call.queue(1)));
  }

  private static int copy(DestinationView view, Invocation call, Selection which) {
    return finish(call.changes().copy(view.destination(), which, call.queue(1)));
  }
}
