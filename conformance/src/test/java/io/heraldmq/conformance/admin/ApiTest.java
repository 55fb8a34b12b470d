package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static io.heraldmq.conformance.admin.ApiClient.encoded;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Client;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Seeing and steering a broker through the JSON API. */
class ApiTest extends AdminScenarios {
  @Override
  protected void configure() {
    broker.attributes("schedulerSupport='true'");
  }

  @Test
  void aQueueCountsWhatPassesThroughIt() throws Exception {
    long before = api.get("/broker").get("dequeued").asLong();
    Client client =
        client("jms.clientID=counted&jms.prefetchPolicy.all=1", Session.AUTO_ACKNOWLEDGE);
    send(queue, "a", "b", "c");
    next(client.consume(queue));
    client.session.createProducer(queue);
    await("the next is in flight", () -> api.get(at("")).at("/counts/dispatched").asInt() == 2);

    JsonNode view = api.get(at(""));
    assertThat(
            Stream.of("size", "inFlight", "enqueued", "dequeued")
                .map(n -> view.at("/counts/" + n).asInt()))
        .containsExactly(2, 1, 3, 1);
    assertThat(view.get("consumers").asInt()).isOne();
    assertThat(view.get("producers").asInt()).isOne();
    assertThat(api.get("/consumers?destination=" + name).at("/items/0/unacknowledged").asInt())
        .isOne();
    assertThat(api.get("/producers?search=counted").get("total").asInt()).isEqualTo(2);

    client.connection.close();
    api.succeed("DELETE", at(""), "");
    assertThat(api.call("GET", at(""), "").status()).isEqualTo(404);
    assertThat(api.get("/broker").get("dequeued").asLong()).isEqualTo(before + 3);
  }

  @Test
  void theOldestAgeIsThatOfTheMessageAtTheFrontOfAnyPriority() throws Exception {
    fill(name, 1, ",`priority`:1");
    await("it has aged", () -> api.get(at("")).at("/counts/oldestAgeMillis").asLong() > 100);
    long secondSentMillis = System.currentTimeMillis();
    fill(name, 1, ",`priority`:9");
    assertThat(api.get(at("")).at("/counts/oldestAgeMillis").asLong()).isGreaterThan(100);

    api.job(at("/delete"), "{`selector`:`JMSPriority = 1`}");

    await(
        "the age is the second's",
        () ->
            api.get(at("")).at("/counts/oldestAgeMillis").asLong()
                <= System.currentTimeMillis() - secondSentMillis);
  }

  @Test
  void aTopicKeepsItsCountsWhenItsSubscriberLeaves() throws Exception {
    Client client = client();
    MessageConsumer subscriber = client.consume(topic);
    api.post("/topics/" + name + "/messages", "{`body`:`a`}");
    expect(subscriber, "a");
    client.connection.close();

    assertThat(api.get("/topics/" + name).at("/counts/dequeued").asInt()).isOne();
    api.post("/reset-statistics", "{`destination`:`%s`}", topic);
    assertThat(api.get("/topics/" + name).at("/counts/enqueued").asInt()).isZero();
  }

  @Test
  void aListIsSearchedSortedAndPaged() throws Exception {
    fill(name + ".a", 2, "");
    fill(name + ".b", 10, "");
    fill(name + ".c", 1, "");

    JsonNode page = api.get("/queues?sort=counts.size&order=desc&offset=1&limit=1&search=" + name);

    assertThat(page.get("total").asInt()).isEqualTo(3);
    assertThat(each(page.get("items"), "/name")).containsExactly(name + ".a");
  }

  @Test
  void browsingGoesPageByPageAndTakesNothing() throws Exception {
    fill(name, 5_000, "");
    List<String> seen = new ArrayList<>();
    String from = "";
    for (int pages = 0; pages < 100 && from != null; pages++) {
      JsonNode page =
          api.get(at("/messages?limit=2&selector=" + encoded("n % 1000 = 7") + "&from=" + from));
      seen.addAll(each(page.get("items"), "/body/text"));
      from = page.get("next").isNull() ? null : page.get("next").asString();
    }

    assertThat(seen).containsExactly("7", "1007", "2007", "3007", "4007");
    assertThat(sizeOf(name)).isEqualTo(5_000);
  }

  @Test
  void aCompressedBodyIsShownReadablyAndCutToItsLimit() throws Exception {
    Client client = client("jms.useCompression=true", Session.AUTO_ACKNOWLEDGE);
    String id = client.send(queue, "héllo world").getJMSMessageID();

    JsonNode preview = api.get(at("/messages?bodyLimit=5")).at("/items/0/body");

    assertThat(preview.get("text").asString()).isEqualTo("héllo");
    assertThat(preview.get("truncated").asBoolean()).isTrue();
    assertThat(api.get(at("/messages/" + encoded(id))).at("/body/text").asString())
        .isEqualTo("héllo world");
  }

  @Test
  void aSentMessageReachesAStockClient() throws Exception {
    JsonNode sent =
        api.post(
            at("/messages"),
            "{`body`:`hi`,`priority`:7,`replyTo`:`back`,`properties`:{`n`:1,`s`:{`type`:`short`,`value`:2}}}");

    Message message = expect(session().createConsumer(queue), "hi");

    assertThat(message.getJMSMessageID()).isEqualTo(sent.get("id").asString());
    assertThat(message.getJMSPriority()).isEqualTo(7);
    assertThat(message.getJMSReplyTo()).isEqualTo(new ActiveMQQueue("back"));
    assertThat(message.getObjectProperty("n")).isEqualTo(1);
    assertThat(message.getObjectProperty("s")).isEqualTo((short) 2);
  }

  @Test
  void aMoveTakesWhatIsSelectedInOrderAndLeavesWhatIsInFlight() throws Exception {
    fill(name, 8, "");
    session("jms.prefetchPolicy.all=1").createConsumer(queue);
    await("one is in flight", () -> api.get(at("")).at("/counts/inFlight").asInt() == 1);

    JsonNode job = api.job(at("/move"), "{`to`:`%s.b`,`selector`:`n < 6`,`max`:3}", name);

    assertThat(job.get("state").asString()).isEqualTo("DONE");
    assertThat(job.get("changed").asInt()).isEqualTo(3);
    assertThat(job.get("skipped").asInt()).isOne();
    assertThat(sizeOf(name)).isEqualTo(5);
    expect(session().createConsumer(new ActiveMQQueue(name + ".b")), "1", "2", "3");
  }

  @Test
  void aCopyLeavesTheOriginal() throws Exception {
    send(queue, "a");

    api.job(at("/copy"), "{`to`:`%s.b`}", name);

    expect(session().createConsumer(new ActiveMQQueue(name + ".b")), "a");
    expect(session().createConsumer(queue), "a");
  }

  @Test
  void aDeadLetterOfASubscriptionIsRetriedForThatSubscriberAlone() throws Exception {
    api.post("/subscriptions", "{`clientId`:`%s`,`name`:`other`,`topic`:`%s`}", name, name);
    Client failing =
        client(
            "jms.redeliveryPolicy.maximumRedeliveries=0&jms.clientID=" + name,
            Session.SESSION_TRANSACTED);
    MessageConsumer subscriber = failing.subscribe(topic, "failing");
    send(topic, "a");
    next(subscriber);
    failing.session.rollback();
    failing.sync();

    api.job("/queues/ActiveMQ.DLQ/retry", "{`selector`:`scenario = '%s'`}", name);

    assertThat(expect(subscriber, "a").propertyExists("dlqDeliveryFailureCause")).isFalse();
    assertThat(each(api.get("/subscriptions?search=" + name).get("items"), "/counts/size"))
        .containsExactly("1", "1");
    String remove = "/subscriptions?clientId=" + name + "&name=";
    assertThat(api.call("DELETE", remove + "failing", "").status()).isEqualTo(409);
    api.succeed("DELETE", remove + "other", "");
    assertThat(api.get("/subscriptions?search=" + name).get("total").asInt()).isOne();
  }

  @Test
  void aRetryLeavesWhatNobodyCouldReadOrAnotherSubscriberWould() throws Exception {
    String subscription = "{`clientId`:`%s`,`name`:`%s`,`topic`:`%s`}";
    api.post("/subscriptions", subscription, "x:y", "z", name);
    api.post("/subscriptions", subscription, "x", "y:z", name);
    api.post("/subscriptions", subscription, "x", "moved", name + ".other");
    String letter =
        "{`originalDestination`:`%s`,`properties`:{`dlqDeliveryFailureCause`:``,`originalSubscriber`:`%s`}}";
    api.post(at("/messages"), letter, topic, "x:y:z");
    api.post(at("/messages"), letter, topic, "x:moved");
    api.post(at("/messages"), letter, "orders.>", "");

    assertThat(api.job(at("/retry"), "").get("skipped").asInt()).isEqualTo(3);
    assertThat(sizeOf(name)).isEqualTo(3);
  }

  @Test
  void anIdThatTwoMessagesShareTakesOnlyTheFirst() throws Exception {
    api.post(at("/import"), "{`id`:`ID:a`,`body`:`1`}\n{`id`:`ID:a`,`body`:`2`}\n{`id`:`ID:b`}");

    api.job(at("/delete"), "{`ids`:[`ID:a`,`ID:b`]}");

    assertThat(each(api.get(at("/messages")).get("items"), "/body/text")).containsExactly("2");
  }

  @Test
  void aLimitInTheWrongPlaceStopsAJobFromTakingEverything() throws Exception {
    send(queue, "abc");

    assertThat(api.call("POST", at("/purge?max=1"), "").status()).isEqualTo(400);
    assertThat(api.call("POST", at("/purge"), "`n = 1`").status()).isEqualTo(400);
    assertThat(api.call("POST", at("/move?ids=x"), "{`to`:`elsewhere`}").status()).isEqualTo(400);
    assertThat(each(api.get(at("/messages")).get("items"), "/body/bytes")).containsExactly("3");
  }

  @Test
  void aRetryLeavesWhatIsNoDeadLetter() throws Exception {
    send(queue, "a");

    assertThat(api.job(at("/retry"), "").get("skipped").asInt()).isOne();
    expect(session().createConsumer(queue), "a");
  }

  @Test
  void aPausedQueueGivesNothingUntilItIsResumed() throws Exception {
    MessageConsumer consumer = session().createConsumer(queue);
    api.post(at("/pause"), "");
    send(queue, "a");
    assertThat(api.get(at("")).at("/counts/dispatched").asInt()).isZero();
    assertThat(api.call("DELETE", at(""), "").status()).isEqualTo(409);

    api.post(at("/resume"), "");

    expect(consumer, "a");
  }

  @Test
  void aReleasedGroupGoesToAnotherConsumer() throws Exception {
    session("jms.prefetchPolicy.all=1").createConsumer(queue);
    fill(name, 2, ",`groupId`:`g`");
    MessageConsumer other = session().createConsumer(queue);

    api.post(at("/release-groups"), "{`group`:`g`}");

    expect(other, "1");
  }

  @Test
  void scheduledMessagesAreListedAndRemovedWhileOthersStillFire() throws Exception {
    api.post(at("/messages"), "{`body`:`late`,`properties`:{`AMQ_SCHEDULED_DELAY`:600000}}");
    assertThat(api.get("/scheduled").at("/items/0/dueMillis").asLong())
        .isGreaterThan(System.currentTimeMillis());

    assertThat(api.job("/scheduled/purge", "").get("changed").asInt()).isOne();

    api.post(at("/messages"), "{`body`:`soon`,`properties`:{`AMQ_SCHEDULED_DELAY`:20}}");
    expect(session().createConsumer(queue), "soon");
  }

  @Test
  void aClosedConnectionGivesItsMessagesBack() throws Exception {
    send(queue, "a");
    next(session("jms.clientID=" + name, Session.CLIENT_ACKNOWLEDGE).createConsumer(queue));
    String id = api.get("/connections?search=" + name).at("/items/0/id").asString();

    api.succeed("DELETE", "/connections/" + encoded(id), "");

    expect(session().createConsumer(queue), "a");
  }

  @Test
  void aChangeIsAnAdvisoryAndComesOnTheLiveStream() throws Exception {
    api.succeed("PUT", at(""), "");
    MessageConsumer advisories =
        session().createConsumer(new ActiveMQTopic("ActiveMQ.Advisory.Admin"));
    try (Stream<String> lines = api.lines("/events/stream?type=admin.&destination=" + name)) {
      api.post(at("/pause"), "");

      assertThat(next(advisories).getStringProperty("action")).isEqualTo("pause");
      assertThat(
              lines.limit(10).filter(line -> line.startsWith("data: ")).findFirst().orElseThrow())
          .contains("paused queue://" + name);
    }
  }

  @Test
  void theHistoryIsPagedFromEitherEndWithNoGapOrRepeat() throws Exception {
    client().churn(queue, 350);

    List<Long> forwards = sequences("asc", "after");
    List<Long> backwards = sequences("desc", "before");

    assertThat(forwards).hasSize(700).isSorted().doesNotHaveDuplicates();
    Collections.reverse(backwards);
    assertThat(backwards).isEqualTo(forwards);
    long soon = System.currentTimeMillis() + 60_000;
    assertThat(api.get("/events?since=" + soon).get("items")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          POST | /move           | {`to`:`b`,`selecter`:`n = 1`} | has no field 'selecter'
          POST | /move           | {`to`:`topic://b`}            | only on a lasting queue
          POST | /move           | {`to`:`a,b`}                  | not the name of one queue
          POST | /move           | {`to`:`b`,`max`:0}            | 'max' must be
          POST | /move           | {`to`:                        | not JSON
          POST | /delete         | {`selector`:` `}              | To delete everything, purge
          POST | /delete         | {`selector`:`n = `}           | selector
          POST | /purge          | {`selector`:`n = 1`}          | use delete
          POST | /messages       | {`replyTo`:` `}               | 'replyTo' must be
          POST | /messages       | {`properties`:{`b`:{`type`:`byte`,`value`:300}}} | not of the type
          POST | /messages       | {`properties`:{`AMQ_SCHEDULED_CRON`:`x`}}        | cron
          GET  | /messages?from=x |                              | not the 'next'
          GET  | /messages?limit=0 |                             | 'limit' must be
          """)
  void aBadRequestNamesItsFaultAndChangesNothing(
      String method, String path, String body, String fault) throws Exception {
    fill(name, 1, "");

    ApiClient.Answer answer = api.call(method, at(path), body == null ? "" : body);

    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.error()).containsIgnoringCase(fault);
    assertThat(sizeOf(name)).isOne();
  }

  private List<Long> sequences(String order, String bound) throws Exception {
    List<Long> found = new ArrayList<>();
    String query = "/events?limit=90&type=producer.&destination=" + name + "&order=" + order;
    String from = "";
    for (int pages = 0; pages < 100 && from != null; pages++) {
      JsonNode page = api.get(query + from);
      page.get("items").forEach(event -> found.add(event.get("sequence").asLong()));
      from = page.get("more").asBoolean() ? "&" + bound + "=" + page.get("position") : null;
    }
    return found;
  }
}
