package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static io.heraldmq.conformance.admin.ApiClient.encoded;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What an operator has done, or is in the middle of, when the broker is killed. */
class AdminKillTest extends AdminScenarios {
  private static final int COUNT = 10_000;
  private static final String DEAD_LETTERS = "ActiveMQ.DLQ";

  @Override
  protected void configure() {
    broker.inOwnJvm();
  }

  @Test
  void aKillDuringAMoveAndARetryLosesAndDoublesNothing() throws Exception {
    fill("source", COUNT, "");
    fill(DEAD_LETTERS, COUNT, ",`originalDestination`:`origin`");
    api.succeed("PUT", "/queues/origin", "");
    api.succeed("PUT", "/traced/orders.*", "");
    String id = api.post(at("/messages"), "{}").get("id").asString();
    api.job(at("/purge"), "");

    // A costly selector keeps both jobs going until the kill.
    String slowly =
        IntStream.rangeClosed(1, 1_000)
            .mapToObj(i -> "n <> -" + i)
            .collect(Collectors.joining(" AND "));
    api.post("/queues/source/move?wait=0", "{`to`:`target`,`selector`:`%s`}", slowly);
    api.post("/queues/" + DEAD_LETTERS + "/retry?wait=0", "{`selector`:`%s`}", slowly);
    await("both have begun", () -> sizeOf("origin") > 0 && sizeOf("target") > 0);
    // It is answered once it is on disk, and with it what the jobs have done.
    api.post(at("/pause"), "");
    broker.kill();
    broker.start();
    connectApi();

    assertEachIsThereOnce("source", "target");
    assertEachIsThereOnce(DEAD_LETTERS, "origin");
    assertThat(api.get(at("")).get("paused").asBoolean()).isTrue();
    assertThat(each(api.get("/traced").get("items"), "")).containsExactly("queue://orders.*");
    assertThat(each(api.get("/trace?id=" + encoded(id)).get("steps"), "/kind"))
        .containsExactly("PURGED");
    await(
        "ages are read",
        () -> api.get("/queues/target").at("/counts/oldestAgeMillis").asLong() > 0);
  }

  private void assertEachIsThereOnce(String from, String to) throws Exception {
    assertThat(sizeOf(to)).isPositive();
    assertThat(Stream.concat(textsIn(to), textsIn(from)).toList())
        .isEqualTo(List.of(numbers(0, COUNT)));
  }

  private Stream<String> textsIn(String queueName) throws Exception {
    return api.call("GET", "/queues/" + queueName + "/export", "")
        .text()
        .lines()
        .map(line -> JsonMapper.shared().readTree(line).at("/body/text").asString());
  }
}
