package io.heraldmq.admin.jolokia;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Caller;
import io.heraldmq.admin.jmx.Jmx;
import io.heraldmq.admin.json.Json;
import io.heraldmq.protocols.http.Request;
import io.heraldmq.protocols.http.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jolokia.json.JSONStructure;
import org.jolokia.server.core.http.HttpRequestHandler;
import org.jolokia.server.core.request.BadRequestException;
import org.jolokia.server.core.request.EmptyResponseException;
import org.jolokia.service.serializer.JolokiaSerializer;

/** Answers {@code /api/jolokia}. The HTTP port has checked the login and the origin by now. */
public final class Jolokia {
  private static final String JSON = "application/json";

  private final JolokiaSerializer serializer = new JolokiaSerializer();
  private final AtomicLong answerBytesLeft = new AtomicLong(Runtime.getRuntime().maxMemory() / 4);

  public Response answer(Request request, Jmx jmx) throws IOException {
    Caller caller = Caller.of(request);
    try (var allowance = new Allowance(answerBytesLeft)) {
      var context = new RequestContext(jmx.serverFor(() -> caller), serializer, allowance);
      JSONStructure answer = handle(request, new HttpRequestHandler(context));
      return Response.of(200, JSON, answer.toJSONString().getBytes(UTF_8));
    } catch (BadRequestException
        | AdminException
        | IllegalArgumentException
        | ClassCastException e) {
      Map<String, Object> error =
          Map.of(
              "status", 400,
              "error_type", IllegalArgumentException.class.getName(),
              "error", String.valueOf(e.getMessage()));
      return Response.of(400, JSON, Json.write(error));
    } catch (EmptyResponseException e) {
      return Response.empty(204);
    }
  }

  private static JSONStructure handle(Request request, HttpRequestHandler handler)
      throws IOException, BadRequestException, EmptyResponseException {
    Map<String, String[]> parameters = new HashMap<>();
    request.query().forEach((name, value) -> parameters.put(name, new String[] {value}));
    if (!request.method().equals("POST")) {
      // Given a URI, Jolokia would decode the path again, to undo what servlet containers do to it.
      return handler.handleGetRequest("", "/" + request.pathValue("*"), parameters);
    }
    // Jolokia's parser has no limit on nesting, and ours does.
    byte[] checked = Json.write(Json.read(request.body()));
    return handler.handlePostRequest("", new ByteArrayInputStream(checked), "UTF-8", parameters);
  }
}
