package io.heraldmq.conformance.crossing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.conformance.harness.Broker;
import java.net.URLDecoder;
import java.net.http.HttpResponse;

final class RestSpeaker extends HttpSpeaker {
  private static final String BINARY = "application/octet-stream";

  RestSpeaker(Broker broker, String topic) throws Exception {
    super(broker.httpUrl() + "/api/message/" + topic + "?type=topic");
    get("&clientId=rest&readTimeout=0");
  }

  @Override
  public void send(Letter letter) throws Exception {
    post(
        "&" + Letter.NOTE + "=" + escape(letter.note()),
        letter.binary() ? BINARY : "text/plain",
        letter.bytes());
  }

  @Override
  public Letter receive() throws Exception {
    HttpResponse<byte[]> response = get("&clientId=rest");
    return Letter.of(
        response.headers().allValues("Content-Type").contains(BINARY),
        response.body(),
        response
            .headers()
            .firstValue(Letter.NOTE)
            .map(note -> URLDecoder.decode(note.replace("+", "%2B"), UTF_8))
            .orElse(null));
  }
}
