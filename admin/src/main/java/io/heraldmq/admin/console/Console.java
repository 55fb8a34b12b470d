package io.heraldmq.admin.console;

import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.http.Route;
import io.heraldmq.protocols.http.Router;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's files. All that it shows and does goes through the JSON API. */
public final class Console {
  // The version is the one in this module's pom.
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  /** With no trusted types, the browser itself refuses to turn any string into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  // No step of it leads up or to a class, so the rest of the class path is out of reach.
  private static final Pattern FILE = Pattern.compile("(?:[a-z]+/)?\\w[\\w.-]*\\.(js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private Console() {}

  public static void addTo(Router router) {
    router.add(Route.readOnly("/", Console::sendPage));
    router.add(Route.readOnly("/console/*", exchange -> sendFile(exchange, "")));
    router.add(Route.readOnly("/console/uplot/*", exchange -> sendFile(exchange, UPLOT)));
    // Where bookmarks of ActiveMQ's console lead.
    router.add(Route.readOnly("/admin/", Console::sendToPage));
  }

  private static void sendPage(Exchange exchange) throws IOException {
    var unused =
        exchange.respond(read("index.html", "text/html").header("Content-Security-Policy", POLICY));
  }

  private static void sendToPage(Exchange exchange) {
    var unused = exchange.respond(Response.empty(302).header("Location", "../"));
  }

  private static void sendFile(Exchange exchange, String folder) throws IOException {
    Matcher name = FILE.matcher(exchange.request().pathValue("*"));
    String type = name.matches() ? TYPES.get(name.group(1)) : null;
    if (type == null) {
      throw noSuchFile();
    }
    var unused = exchange.respond(read(folder + name.group(), type));
  }

  private static Response read(String resource, String type) throws IOException {
    try (InputStream file = Console.class.getResourceAsStream(resource)) {
      if (file == null) {
        throw noSuchFile();
      }
      return Response.of(200, type + "; charset=utf-8", file.readAllBytes());
    }
  }

  private static HttpError noSuchFile() {
    return new HttpError(404, "The console has no such file");
  }
}
