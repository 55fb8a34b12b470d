package io.heraldmq.admin.api;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Administration;
import io.heraldmq.admin.Caller;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.json.Fields;
import io.heraldmq.admin.json.Json;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.Response;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request to the JSON API: what it asks for, and the ways to answer it. */
public final class Call {
  static final String JSON = "application/json";

  private final Exchange exchange;
  private final Administration administration;
  private final Map<String, String> query;

  Call(Exchange exchange, Administration administration) {
    this.exchange = exchange;
    this.administration = administration;
    query = exchange.request().query();
  }

  public Exchange exchange() {
    return exchange;
  }

  public Admin admin() {
    return administration.admin();
  }

  public Caller caller() {
    return Caller.of(exchange.request());
  }

  public Changes changes() {
    return admin().changesBy(caller());
  }

  public String path(String variable) {
    return exchange.request().pathValue(variable);
  }

  /** The path's {@code name}, which may have a prefix such as {@code temp-queue://}. */
  public Destination named(Destination.Kind unlessPrefixed) {
    return Destination.parse(path("name"), unlessPrefixed);
  }

  public Destination queue() {
    return named(Destination.Kind.QUEUE);
  }

  /** Null for a parameter that is absent or empty. */
  public @Nullable String text(String parameter) {
    String value = query.get(parameter);
    return value == null || value.isEmpty() ? null : value;
  }

  public String requiredText(String parameter) {
    String value = text(parameter);
    if (value == null) {
      throw AdminException.invalid("The parameter '" + parameter + "' is missing");
    }
    return value;
  }

  public @Nullable Destination destination(String parameter) {
    String name = text(parameter);
    return name == null ? null : Destination.parse(name, Destination.Kind.QUEUE);
  }

  public long number(String parameter, long absent, long least, long most) {
    String value = text(parameter);
    return value == null ? absent : parse(parameter, value, least, most);
  }

  /** Whether {@code order} is {@code desc}. */
  public boolean descending(boolean absent) {
    return switch (requireNonNullElse(text("order"), "")) {
      case "" -> absent;
      case "asc" -> false;
      case "desc" -> true;
      default -> throw AdminException.invalid("'order' must be asc or desc");
    };
  }

  /** The fields of the request's body, which may be empty. */
  public Fields body(String... known) {
    return new Fields(Json.read(exchange.request().body()), "This request", List.of(known));
  }

  public void reply(Object value) {
    reply(200, value);
  }

  public void reply(int status, Object value) {
    var unused = exchange.respond(Response.of(status, JSON, Json.write(value)));
  }

  public void replyDone() {
    var unused = exchange.respond(Response.empty(204));
  }

  void refuse(AdminException refusal) {
    reply(statusOf(refusal), Map.of("error", refusal.getMessage()));
  }

  static int statusOf(AdminException refusal) {
    return switch (refusal.kind()) {
      case INVALID -> 400;
      case FORBIDDEN -> 403;
      case NOT_FOUND -> 404;
      case CONFLICT -> 409;
      case UNAVAILABLE -> 503;
      case NO_SPACE -> 507;
    };
  }

  static long parse(String name, String text, long least, long most) {
    long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      String range = most == Long.MAX_VALUE ? "" : " to " + most;
      throw AdminException.invalid(
          "'%s' must be a whole number from %d%s".formatted(name, least, range));
    }
    return value;
  }
}
