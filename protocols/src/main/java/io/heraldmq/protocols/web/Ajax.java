package io.heraldmq.protocols.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Request;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.text.XmlText;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The handlers of {@code /amq}: a form of commands, and a long poll that gives XML. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on these answers arriving.
final class Ajax {
  private static final long LONGEST_WAIT_MILLIS = 25_000;
  private static final int BATCH_SIZE = 100;
  private static final int LONGEST_LABEL = 256;

  /** Escaped and copied, a body can take twenty times its size. */
  private static final int MOST_BODY_BYTES = Gateway.mostFrameBytes(Long.MAX_VALUE) / 8;

  private sealed interface Command {}

  private record Send(Message draft) implements Command {}

  private record Listen(Destination destination, @Nullable String selector, String label)
      implements Command {}

  private record Unlisten(Destination destination) implements Command {}

  private final Desk desk;

  Ajax(Desk desk) {
    this.desk = desk;
  }

  void post(Exchange exchange) {
    Request request = exchange.request();
    Map<String, String> fields = request.query();
    request.form().forEach(fields::putIfAbsent);
    Queue<Command> commands = new ArrayDeque<>();
    commands.add(command(request, fields, "destination", "message", "type"));
    for (int i = 1; fields.containsKey("d" + i); i++) {
      commands.add(command(request, fields, "d" + i, "m" + i, "t" + i));
    }
    Caller caller = Caller.of(request, fields);
    desk.submit(exchange, () -> perform(exchange, caller, commands));
  }

  void poll(Exchange exchange) {
    Request request = exchange.request();
    Map<String, String> parameters = request.query();
    Caller caller = Caller.of(request, parameters);
    Sessions.Key key = keyOf(request, caller);
    var poll =
        new Poll(
            exchange,
            Parameters.timeoutMillis(parameters, "timeout", LONGEST_WAIT_MILLIS),
            parcels -> caller.withCookie(response(parcels)));
    boolean resumes = Boolean.parseBoolean(parameters.get("resume"));
    desk.submit(
        exchange,
        () -> {
          if (resumes && desk.sessions.find(key) == null) {
            exchange.fail(new HttpError(410, "The session has ended; listen again"));
          } else {
            desk.sessions.findOrOpen(key, request, BATCH_SIZE).poll(poll);
          }
        });
  }

  /** In order, each after the one before is durable, and none after a refusal. */
  private void perform(Exchange exchange, Caller caller, Queue<Command> commands) throws Refusal {
    Sessions.Key key = keyOf(exchange.request(), caller);
    while (!commands.isEmpty()) {
      Command command = commands.remove();
      if (command instanceof Send send) {
        desk.senders
            .send(exchange, send.draft())
            .whenComplete(
                (id, refusal) -> {
                  if (refusal != null) {
                    exchange.fail(refusal);
                  } else {
                    desk.submit(exchange, () -> perform(exchange, caller, commands));
                  }
                });
        return;
      }
      Session session = desk.sessions.findOrOpen(key, exchange.request(), BATCH_SIZE);
      if (command instanceof Listen listen) {
        session.listen(listen.destination(), listen.selector(), listen.label());
      } else if (command instanceof Unlisten unlisten) {
        session.unlisten(unlisten.destination());
      }
    }
    exchange.respond(caller.withCookie(response(List.of())));
  }

  private static Command command(
      Request request, Map<String, String> fields, String name, String message, String type) {
    Destination destination =
        Parameters.destination(fields.getOrDefault(name, ""), Destination.Kind.TOPIC);
    String text = fields.getOrDefault(message, "");
    return switch (fields.getOrDefault(type, "")) {
      case "send" -> new Send(Parameters.withText(Parameters.message(destination, Map.of()), text));
      case "listen" -> {
        if (text.length() > LONGEST_LABEL) {
          throw new HttpError(400, "A listener's ID may have " + LONGEST_LABEL + " characters");
        }
        yield new Listen(destination, request.header("selector").orElse(null), text);
      }
      case "unlisten" -> new Unlisten(destination);
      default -> throw new HttpError(400, type + " must be send, listen or unlisten");
    };
  }

  private static Sessions.Key keyOf(Request request, Caller caller) {
    return new Sessions.Key(request.identity(), caller.name(), null);
  }

  private static Response response(List<Parcel> parcels) {
    var xml = new StringBuilder("<ajax-response>");
    for (Parcel parcel : parcels) {
      byte[] bytes = WebBody.of(parcel, MOST_BODY_BYTES).bytes;
      boolean text = ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), UTF_8);
      xml.append("<response id='")
          .append(XmlText.escape(parcel.label()))
          .append("' destination='")
          .append(XmlText.escape(parcel.message().destination().toString()))
          .append(text ? "'>" : "' encoding='base64'>")
          .append(
              text
                  ? XmlText.escape(new String(bytes, UTF_8))
                  : Base64.getEncoder().encodeToString(bytes))
          .append("</response>");
    }
    byte[] body = xml.append("</ajax-response>").toString().getBytes(UTF_8);
    return Response.of(200, "text/xml; charset=utf-8", body);
  }
}
