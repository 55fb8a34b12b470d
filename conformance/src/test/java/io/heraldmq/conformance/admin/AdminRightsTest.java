package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.admin.Administration;
import io.heraldmq.admin.api.Api;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.config.BrokerConfig;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What users may see and change, once there are users. */
class AdminRightsTest extends AdminScenarios {
  private ApiClient admin;
  private ApiClient user;

  @Override
  protected void configure() {
    broker.attributes("schedulerSupport='true'");
    broker.children(
        """
        <plugins>
          <simpleAuthenticationPlugin><users>
            <authenticationUser username="ada" password="a" groups="admins"/>
            <authenticationUser username="bob" password="b" groups="users"/>
          </users></simpleAuthenticationPlugin>
          <authorizationPlugin><map><authorizationMap><authorizationEntries>
            <authorizationEntry queue="open.>" read="users" write="users" admin="users"/>
          </authorizationEntries></authorizationMap></map></authorizationPlugin>
        </plugins>
        <destinationPolicy><policyMap><policyEntries>
          <policyEntry queue=">" expireMessagesPeriod="100"/>
        </policyEntries></policyMap></destinationPolicy>
        """);
  }

  @BeforeEach
  void logIn() {
    admin = api.as("ada", "a");
    user = api.as("bob", "b");
  }

  @Test
  void onlyTheProbesNeedNoLogin() throws Exception {
    assertThat(api.call("GET", "/queues", "").status()).isEqualTo(401);
    assertThat(api.callRoot("GET", "/health", "").json().get("status").asString()).isEqualTo("up");
    assertThat(user.get("/about").get("admin").asBoolean()).isFalse();
  }

  @Test
  void everyChangeNeedsAnAdmin() throws Exception {
    List<String> routes;
    try (var spare = BrokerHttp.open(BrokerConfig.defaults(broker.home()), HttpAddress.FREE)) {
      routes = new Api(new Administration(null), spare).addRoutes();
    }
    List<String> changes = routes.stream().filter(route -> !route.startsWith("GET ")).toList();

    assertThat(changes).isNotEmpty();
    for (String route : changes) {
      String[] parts = route.replace("{name}", "open.a").replace("{id}", "1").split(" ", -1);
      ApiClient.Answer answer = user.call(parts[0], parts[1], "");
      assertThat(answer.status()).as(route).isEqualTo(403);
      assertThat(answer.error()).contains("admins");
    }
  }

  @Test
  void aUserSeesOnlyTheMessagesThatTheGrantsLetItRead() throws Exception {
    for (String queueName : List.of("open.b", "closed")) {
      String path = "/queues/" + queueName + "/messages";
      admin.post(path, "{`body`:`now`}");
      admin.post(path, "{`body`:`later`,`properties`:{`AMQ_SCHEDULED_DELAY`:600000}}");
    }

    assertThat(user.get("/queues/open.b/messages").get("items")).hasSize(1);
    assertThat(user.call("GET", "/queues/closed/messages", "").status()).isEqualTo(403);
    assertThat(user.call("GET", "/queues/closed/export", "").status()).isEqualTo(403);
    assertThat(each(user.get("/scheduled").get("items"), "/destination"))
        .containsExactly("queue://open.b");
    assertThat(admin.get("/scheduled").get("items")).hasSize(2);
  }

  @Test
  void aSelectorTellsNothingOfScheduledMessagesThatAreHidden() throws Exception {
    for (int i = 0; i < 2; i++) {
      admin.post(at("/messages"), "{`properties`:{`AMQ_SCHEDULED_DELAY`:600000,`pin`:7}}");
    }

    JsonNode right = user.get("/scheduled?limit=1&selector=pin%3D7");
    JsonNode wrong = user.get("/scheduled?limit=1&selector=pin%3D8");

    admin.job("/scheduled/delete", "{`selector`:`pin = 7`}");
    assertThat(right).isEqualTo(wrong);
  }

  @Test
  void onlyAnAdminBrowsesATemporaryQueue() throws Exception {
    Connection owner = broker.connect("jms.userName=bob&jms.password=b");
    var replies = owner.createSession(false, Session.AUTO_ACKNOWLEDGE).createTemporaryQueue();
    String path = "/queues/" + ApiClient.encoded(replies) + "/messages";

    assertThat(user.call("GET", path, "").status()).isEqualTo(403);
    assertThat(admin.get(path).get("items")).isEmpty();
  }

  @Test
  void theCauseOfADeathIsForThoseWhoMayReadItsQueue() throws Exception {
    String id =
        admin
            .post(at("/messages"), "{`correlationId`:`card-4111`,`expiration`:1}")
            .get("id")
            .asString();
    admin.post("/queues/open.c/messages", "{`expiration`:1}");
    String trace = "/trace?id=" + ApiClient.encoded(id);
    String events = "/events?type=message.&search=clock&destination=";
    await("it has expired", () -> !admin.get(events + name).get("items").isEmpty());
    await("the other has too", () -> !user.get(events + "open.c").get("items").isEmpty());

    assertThat(admin.get(trace).toString()).contains("clock", "card-4111");
    assertThat(user.get(trace).toString())
        .contains("DEAD_LETTERED")
        .doesNotContain("clock", "card-4111");
    assertThat(user.get(events + name).get("items")).isEmpty();
  }

  @Test
  void aChangeNamesWhoMadeIt() throws Exception {
    admin.post(at("/messages"), "{}");
    admin.job(at("/purge"), "");

    JsonNode event = user.get("/events?type=admin.&limit=1&destination=" + name).at("/items/0");

    assertThat(event.get("reason").asString()).isEqualTo("purged 1 message from " + queue);
    assertThat(event.at("/details/userName").asString()).isEqualTo("ada");
  }
}
