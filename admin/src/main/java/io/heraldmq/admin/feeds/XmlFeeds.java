package io.heraldmq.admin.feeds;

import static io.heraldmq.protocols.text.XmlText.escape;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.engine.view.Counts;
import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.engine.view.SubscriptionView;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.http.Response;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pages under {@code /admin/xml}. */
public final class XmlFeeds {
  private XmlFeeds() {}

  public static Response queues(Admin admin) {
    return destinations(admin, Destination.Kind.QUEUE, "queue", "");
  }

  /** ActiveMQ puts a space after each name, and agents have copied it into their tags. */
  public static Response topics(Admin admin) {
    return destinations(admin, Destination.Kind.TOPIC, "topic", " ");
  }

  public static Response subscribers(Admin admin) {
    return page(
        "subscribers",
        admin.subscriptions().stream().filter(SubscriptionView::durable).map(XmlFeeds::subscriber));
  }

  private static Response destinations(
      Admin admin, Destination.Kind kind, String tag, String afterName) {
    return page(
        tag + "s",
        admin.destinations().stream()
            .filter(view -> view.destination().kind() == kind)
            .map(view -> element(tag, attribute("name", view.name() + afterName), stats(view))));
  }

  private static String stats(DestinationView view) {
    return attribute("size", view.counts().size())
        + attribute("consumerCount", view.consumers())
        + attribute("enqueueCount", view.counts().enqueued())
        + attribute("dequeueCount", view.counts().dequeued());
  }

  private static String subscriber(SubscriptionView view) {
    Counts counts = view.counts();
    return element(
        "subscriber",
        attribute("clientId", view.clientId())
            + attribute("subscriptionName", view.name())
            + attribute("connectionId", requireNonNullElse(view.connectionId(), "NOTSET"))
            + attribute("destinationName", view.destination().name())
            + attribute("selector", view.selector())
            + attribute("active", view.active() ? "yes" : "no"),
        attribute("pendingQueueSize", counts.size() - counts.inFlight())
            + attribute("dispatchedQueueSize", counts.inFlight())
            + attribute("dispatchedCounter", counts.dispatched())
            + attribute("enqueueCounter", counts.enqueued())
            + attribute("dequeueCounter", counts.dequeued()));
  }

  private static String element(String tag, String attributes, String stats) {
    return "<" + tag + attributes + "><stats" + stats + "/></" + tag + ">\n";
  }

  private static String attribute(String name, @Nullable Object value) {
    return " " + name + "=\"" + escape(Objects.toString(value, "")) + "\"";
  }

  private static Response page(String root, Stream<String> elements) {
    String xml = elements.collect(Collectors.joining("", "<" + root + ">\n", "</" + root + ">\n"));
    return Response.of(200, "text/xml; charset=utf-8", xml.getBytes(UTF_8));
  }
}
