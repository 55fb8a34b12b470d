package io.heraldmq.admin;

import io.heraldmq.admin.feeds.XmlFeeds;
import io.heraldmq.admin.jmx.Jmx;
import io.heraldmq.admin.jolokia.Jolokia;
import io.heraldmq.admin.metrics.Metrics;
import io.heraldmq.protocols.http.Handler;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Request;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.http.Route;
import io.heraldmq.protocols.http.Router;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The paths that existing tools read. Each library is loaded by the first request for it. */
final class ToolRoutes {
  private interface Page {
    Response answer(Request request) throws IOException;
  }

  private final Administration administration;
  private @Nullable Metrics metrics;
  private @Nullable Jolokia jolokia;

  ToolRoutes(Administration administration) {
    this.administration = administration;
  }

  void addTo(Router router) {
    router.add(Route.readOnly("/metrics", handler(this::scrape)));
    router.add(Route.readOnly("/admin/xml/{page}", handler(this::feed)));
    // Not read-only: a GET can run an operation.
    Handler beans = handler(this::beans);
    router.add(new Route("GET", "/api/jolokia/*", beans));
    router.add(new Route("POST", "/api/jolokia/*", beans));
  }

  private Response scrape(Request request) {
    return metrics()
        .scrape(administration.find().orElse(null), administration.cluster().orElse(null));
  }

  private Response feed(Request request) {
    Admin admin = administration.admin();
    return switch (request.pathValue("page")) {
      case "queues.jsp" -> XmlFeeds.queues(admin);
      case "topics.jsp" -> XmlFeeds.topics(admin);
      case "subscribers.jsp" -> XmlFeeds.subscribers(admin);
      default -> Response.text(404, "The feeds are queues.jsp, topics.jsp and subscribers.jsp");
    };
  }

  private Response beans(Request request) throws IOException {
    var serving = administration.admin();
    Jmx jmx = administration.jmx().orElse(null);
    return jmx == null
        ? Response.text(404, "The broker " + serving.about().name() + " has useJmx=\"false\"")
        : jolokia().answer(request, jmx);
  }

  private static Handler handler(Page page) {
    return exchange -> {
      try {
        var unused = exchange.respond(page.answer(exchange.request()));
      } catch (AdminException unavailable) {
        throw new HttpError(503, unavailable.getMessage());
      }
    };
  }

  private synchronized Metrics metrics() {
    if (metrics == null) {
      metrics = new Metrics();
    }
    return metrics;
  }

  private synchronized Jolokia jolokia() {
    if (jolokia == null) {
      jolokia = new Jolokia();
    }
    return jolokia;
  }
}
