package io.heraldmq.protocols.web;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Request;
import io.heraldmq.protocols.http.Response;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The handlers of {@code /api/message}. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on these answers arriving.
final class Rest {
  private static final long LONGEST_WAIT_MILLIS = 20_000;
  private static final List<String> NOT_PROPERTIES = List.of("destination", "type", "body");

  /** curl calls whatever it posts a form, so a body without these fields is the message itself. */
  private static final Pattern REAL_FORM = Pattern.compile("(^|&)(body=|action=unsubscribe(&|$))");

  private final Desk desk;

  Rest(Desk desk) {
    this.desk = desk;
  }

  void post(Exchange exchange) {
    Request request = exchange.request();
    Map<String, String> parameters = request.query();
    String posted = request.text();
    if (request.hasForm() && REAL_FORM.matcher(posted).find()) {
      request.form().forEach(parameters::putIfAbsent);
    }
    Destination destination = destinationOf(request, parameters);
    Caller caller = Caller.of(request, parameters);
    if ("unsubscribe".equals(parameters.get("action")) && !parameters.containsKey("body")) {
      var key = new Sessions.Key(request.identity(), caller.name(), destination);
      desk.submit(exchange, () -> unsubscribe(exchange, key));
      return;
    }
    boolean binary = !parameters.containsKey("body") && request.hasBinaryBody();
    String text = parameters.getOrDefault("body", posted);
    NOT_PROPERTIES.forEach(parameters::remove);
    Message.Builder message = Parameters.message(destination, parameters);
    Message draft =
        binary
            ? message.bodyType(BodyType.BYTES).content(request.body()).build()
            : Parameters.withText(message, text);
    desk.submit(exchange, () -> send(exchange, draft));
  }

  void consume(Exchange exchange) {
    Request request = exchange.request();
    Map<String, String> parameters = request.query();
    Destination destination = destinationOf(request, parameters);
    Caller caller = Caller.of(request, parameters);
    // A queue keeps its messages without a consumer, so a nameless client needs no session.
    boolean once =
        Boolean.parseBoolean(parameters.get("oneShot"))
            || (caller.isNew() && destination.parts().stream().allMatch(Destination::isQueue));
    var poll =
        new Poll(
            exchange,
            Parameters.timeoutMillis(parameters, "readTimeout", LONGEST_WAIT_MILLIS),
            parcels -> {
              Response response =
                  parcels.isEmpty() ? Response.empty(204) : RestResponse.of(parcels.get(0));
              return once ? response : caller.withCookie(response);
            });
    var key = new Sessions.Key(request.identity(), caller.name(), destination);
    desk.submit(exchange, () -> await(key, destination, poll, once));
  }

  private void send(Exchange exchange, Message draft) {
    desk.senders
        .send(exchange, draft)
        .whenComplete(
            (id, refusal) -> {
              if (refusal != null) {
                exchange.fail(refusal);
              } else {
                exchange.respond(Response.text(200, "Message sent").header("messageID", "" + id));
              }
            });
  }

  private void await(Sessions.Key key, Destination destination, Poll poll, boolean once)
      throws Refusal {
    Request request = poll.exchange().request();
    Session session = desk.sessions.findOrOpen(key, request, 1);
    try {
      session.listen(destination, request.header("selector").orElse(null), "");
      session.poll(poll);
    } finally {
      if (once || !session.isListening()) {
        desk.sessions.close(key);
      }
    }
  }

  private void unsubscribe(Exchange exchange, Sessions.Key key) {
    Session session = desk.sessions.find(key);
    if (session != null) {
      session.closeNow();
    }
    exchange.respond(Response.text(200, "Unsubscribed"));
  }

  private static Destination destinationOf(Request request, Map<String, String> parameters) {
    Destination.Kind kind =
        switch (parameters.getOrDefault("type", "topic").toLowerCase(Locale.ROOT)) {
          case "queue" -> Destination.Kind.QUEUE;
          case "topic" -> Destination.Kind.TOPIC;
          default -> throw new HttpError(400, "type must be queue or topic");
        };
    String named = parameters.getOrDefault("destination", "");
    return Parameters.destination(
        named.isEmpty() ? request.pathValue("*").replace('/', '.') : named, kind);
  }
}
