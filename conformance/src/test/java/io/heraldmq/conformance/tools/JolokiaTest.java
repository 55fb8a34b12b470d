package io.heraldmq.conformance.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.admin.ApiClient;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import javax.xml.xpath.XPathFactory;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What KEDA, Hawtio and Telegraf do over HTTP. */
class JolokiaTest extends ToolScenarios {
  private static final String STRING = "java.lang.String";

  @Override
  protected void configure() {
    configure("");
  }

  @Test
  void aGetReadsTheSizeWithKeysInAnyOrder() throws Exception {
    fill(name, 3, "");
    String bean =
        "org.apache.activemq:destinationName=%s,type=Broker,destinationType=Queue,brokerName=%s"
            .formatted(name, getClass().getSimpleName());
    JsonNode answer = get("/read/" + bean + "/QueueSize");
    assertThat(answer.get("status").asInt()).isEqualTo(200);
    assertThat(answer.get("value").intValue()).isEqualTo(3);
    assertThat(answer.at("/request/type").asString()).isEqualTo("read");
    assertThat(get("/read/" + queueBean("absent") + "/QueueSize").get("status").asInt())
        .isEqualTo(404);
    assertThat(get("").at("/value/agent").asString()).startsWith("2.");
  }

  @Test
  void namesAreEscapedAsActiveMqDoesIt() throws Exception {
    value(exec(brokerBean(), "addQueue", "a/b:c=d?"));
    String bean = queueBean("a!/b_c&amp;d&qe;");
    assertThat(get("/read/" + bean + "/Name").get("value").asString()).isEqualTo("a/b:c=d?");
  }

  @Test
  void patternsAndListsOfRequestsAreAnswered() throws Exception {
    fill(name, 2, "");
    String pattern = queueBean(name + "*");
    JsonNode answers =
        post(
            api,
            List.of(
                Map.of("type", "search", "mbean", pattern),
                Map.of("type", "read", "mbean", pattern, "attribute", List.of("QueueSize", "DLQ")),
                Map.of("type", "read", "mbean", brokerBean()),
                Map.of("type", "read", "mbean", brokerBean() + ",service=Health"),
                Map.of("type", "list")));
    String found = value(answers.get(0)).get(0).asString();
    assertThat(value(answers.get(1)).get(found).get("QueueSize").asInt()).isEqualTo(2);
    assertThat(value(answers.get(2)).get("Queues").toString()).contains("=" + name + ",");
    assertThat(value(answers.get(3)).get("CurrentStatus").asString()).isEqualTo("Good");
    JsonNode described = value(answers.get(4)).get("org.apache.activemq").get(found.substring(20));
    assertThat(described.get("op").propertyNames()).contains("purge", "retryMessage");
  }

  @Test
  void aMessageIsSentBrowsedMovedAndPurged() throws Exception {
    String other = name + ".other";
    value(exec(brokerBean(), "addQueue", name));
    String bean = queueBean(name);
    Map<String, Object> headers = Map.of("JMSPriority", "7", "JMSType", "t", "region", "north");
    String id =
        value(exec(bean, "sendTextMessage(java.util.Map, " + STRING + ")", headers, "<hello>"))
            .asString();
    JsonNode message = value(exec(bean, "browse()")).get(0);
    assertThat(message.get("JMSMessageID").asString()).isEqualTo(id);
    assertThat(message.get("Text").asString()).isEqualTo("<hello>");
    assertThat(message.get("JMSPriority").asInt()).isEqualTo(7);
    assertThat(message.get("JMSDeliveryMode").asString()).isEqualTo("PERSISTENT");
    assertThat(message.at("/StringProperties/region").asString()).isEqualTo("north");
    assertThat(value(exec(bean, "getMessage", id))).isEqualTo(message);

    fill(name, 5, "");
    assertThat(value(exec(bean, "moveMessageTo", id, other)).asBoolean()).isTrue();
    assertThat(value(exec(bean, "removeMessage", id)).asBoolean()).isFalse();
    String copy = "copyMatchingMessagesTo(%1$s,%1$s,int)".formatted(STRING);
    assertThat(value(exec(bean, copy, "n > 1", other, 2)).asInt()).isEqualTo(2);
    assertThat(value(exec(bean, "browse(" + STRING + ")", "n < 2"))).hasSize(2);
    value(get("/exec/" + bean + "/purge"));

    assertThat(List.of(sizeOf(name), sizeOf(other))).containsExactly(0L, 3L);
    assertThat(latestChange().at("/details/userName").asString()).isEqualTo("ada");
  }

  @Test
  void aDeadLetterIsRetried() throws Exception {
    fill(name, 1, "");
    String url = broker.url() + "?jms.redeliveryPolicy.maximumRedeliveries=0";
    try (Connection connection = broker.connect(new ActiveMQConnectionFactory("ada", "a", url))) {
      Session session = connection.createSession(Session.SESSION_TRANSACTED);
      next(session.createConsumer(queue));
      session.rollback();
    }
    assertThat(value(exec(queueBean("ActiveMQ.DLQ"), "retryMessages")).asInt()).isEqualTo(1);
    assertThat(sizeOf(name)).isEqualTo(1);
  }

  @Test
  void scheduledMessagesAreListedAndRemoved() throws Exception {
    String bean = brokerBean() + ",service=JobScheduler,name=JMS";
    String id =
        api.post(at("/messages"), "{`properties`:{`AMQ_SCHEDULED_DELAY`:600000}}")
            .get("id")
            .asString();
    JsonNode scheduler = value(get("/read/" + bean));
    assertThat(scheduler.get("AllJobs").get(id).get("delay").asInt()).isEqualTo(600_000);
    assertThat(scheduler.get("DelayedMessageCount").asInt()).isEqualTo(1);
    value(exec(bean, "removeJob", id));
    assertThat(value(get("/read/" + bean + "/ScheduledMessageCount")).asInt()).isZero();
  }

  @Test
  void everyoneWithALoginReadsAndOnlyAnAdminChanges() throws Exception {
    fill(name, 1, "");
    ApiClient user = api.as("bob", "b");
    String bean = queueBean(name);
    value(post(user, Map.of("type", "read", "mbean", bean)));
    JsonNode refusal = post(user, Map.of("type", "exec", "mbean", bean, "operation", "purge"));
    assertThat(refusal.get("status").asInt()).isEqualTo(403);
    assertThat(sizeOf(name)).isEqualTo(1);
    for (String path : List.of("/api/jolokia/version", "/metrics", "/admin/xml/queues.jsp")) {
      assertThat(api.as("bob", "wrong").callRoot("GET", path, "").status()).isEqualTo(401);
    }
  }

  @Test
  void ofTheJvmOnlyHarmlessReadingsShow() throws Exception {
    assertThat(value(get("/read/java.lang:type=Memory/HeapMemoryUsage/used")).asLong())
        .isPositive();
    assertThat(value(get("/read/java.lang:type=Runtime")).propertyNames())
        .containsOnly("Uptime", "StartTime", "VmName", "VmVendor", "VmVersion", "SpecVersion");
    assertThat(value(get("/list")).propertyNames())
        .containsOnly("org.apache.activemq", "java.lang", "java.nio", "JMImplementation");
    for (String path :
        List.of(
            "/read/java.lang:type=Runtime/SystemProperties",
            "/exec/java.lang:type=Memory/gc",
            "/write/java.lang:type=Memory/Verbose/false",
            "/notification/register")) {
      JsonNode refusal = get(path + "?includeStackTrace=true");
      assertThat(refusal.get("status").asInt()).as(path).isGreaterThanOrEqualTo(400);
      assertThat(refusal.has("stacktrace")).isFalse();
    }
  }

  @Test
  void badInputGetsAnErrorThatNamesIt() throws Exception {
    fill(name, 1, "");
    for (String body : List.of("{", "", "7", "[7]", "{\"type\":7}", "[".repeat(100_000))) {
      assertThat(api.callRoot("POST", "/api/jolokia", body).status()).isEqualTo(400);
    }
    String remove = "removeMatchingMessages(" + STRING + ")";
    assertThat(exec(queueBean(name), remove, "n >").get("error").asString())
        .containsIgnoringCase("selector");
    assertThat(exec(queueBean("*"), "purge").get("error").asString()).contains("pattern");
    assertThat(sizeOf(name)).isEqualTo(1);
  }

  @Test
  void theXmlFeedsHaveWhatAgentsRead() throws Exception {
    fill(name, 2, "");
    value(exec(brokerBean(), "createDurableSubscriber", "c", "<s>", name, "n < 1"));
    api.post("/topics/" + name + "/messages", "{`properties`:{`n`:0}}");
    assertThat(feed("queues", "/queues/queue[@name='" + name + "']/stats/@size")).isEqualTo("2");
    assertThat(feed("topics", "/topics/topic[@name='" + name + " ']/stats/@enqueueCount"))
        .isEqualTo("1");
    String subscriber = "//subscriber[@subscriptionName='<s>'][@selector='n < 1'][@active='no']";
    assertThat(feed("subscribers", subscriber + "/stats/@pendingQueueSize")).isEqualTo("1");
  }

  private String feed(String page, String path) throws Exception {
    String xml = api.callRoot("GET", "/admin/xml/" + page + ".jsp", "").text();
    return XPathFactory.newDefaultInstance()
        .newXPath()
        .evaluate(path, new InputSource(new StringReader(xml)));
  }

  private JsonNode get(String path) throws Exception {
    return api.callRoot("GET", "/api/jolokia" + path, "").json();
  }

  private JsonNode exec(String bean, String operation, Object... arguments) throws Exception {
    return post(
        api, Map.of("type", "exec", "mbean", bean, "operation", operation, "arguments", arguments));
  }

  private static JsonNode post(ApiClient as, Object request) throws Exception {
    String body = JsonMapper.shared().writeValueAsString(request);
    return as.callRoot("POST", "/api/jolokia/", body).json();
  }

  private static JsonNode value(JsonNode answer) {
    assertThat(answer.get("status").asInt()).as(answer.toString()).isEqualTo(200);
    return answer.get("value");
  }
}
