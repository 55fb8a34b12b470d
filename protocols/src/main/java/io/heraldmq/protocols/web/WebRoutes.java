package io.heraldmq.protocols.web;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.config.Grants;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.http.Route;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The routes by which clients send and receive. */
public final class WebRoutes {
  private static final String MESSAGES = "/api/message/*";
  private static final String AJAX = "/amq";
  private static final String BLOBS = "/fileserver/*";

  private WebRoutes() {}

  /** Without a folder for them, blobs are refused. */
  public static List<Route> of(
      Gateway gateway, Executor workers, @Nullable Path blobFolder, long blobBytes) {
    var desk = new Desk(gateway, workers);
    var rest = new Rest(desk);
    var ajax = new Ajax(desk);
    List<Route> routes =
        new ArrayList<>(
            List.of(
                new Route("POST", MESSAGES, rest::post),
                new Route("GET", MESSAGES, rest::consume),
                new Route("DELETE", MESSAGES, rest::consume),
                new Route("POST", AJAX, ajax::post),
                new Route("GET", AJAX, ajax::poll),
                Route.readOnly(AJAX + "/client.js", WebRoutes::serveClient).withoutLogin()));
    if (blobFolder == null) {
      routes.add(new Route("PUT", BLOBS, WebRoutes::refuseBlob).streamingBody());
    } else {
      var blobs = new Blobs(new BlobFolder(blobFolder, blobBytes), workers);
      var rights = new BlobRights(gateway, desk, workers);
      routes.add(
          new Route("PUT", BLOBS, rights.require(Grants.Right.WRITE, blobs::put)).streamingBody());
      routes.add(Route.readOnly(BLOBS, rights.require(Grants.Right.READ, blobs::get)));
      routes.add(new Route("DELETE", BLOBS, rights.require(Grants.Right.READ, blobs::delete)));
    }
    return routes;
  }

  private static void refuseBlob(Exchange exchange) {
    exchange.fail(
        new HttpError(501, "A cluster keeps no blobs, since it would not replicate them"));
  }

  private static void serveClient(Exchange exchange) throws IOException {
    try (InputStream script = requireNonNull(WebRoutes.class.getResourceAsStream("client.js"))) {
      var unused =
          exchange.respond(
              Response.of(200, "text/javascript; charset=utf-8", script.readAllBytes()));
    }
  }
}
