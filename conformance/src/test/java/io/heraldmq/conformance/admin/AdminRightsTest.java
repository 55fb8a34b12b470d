package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.admin.Administration;
import io.heraldmq.admin.api.Api;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.config.BrokerConfig;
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
  void aChangeNamesWhoMadeIt() throws Exception {
    admin.post(at("/messages"), "{}");
    admin.job(at("/purge"), "");

    JsonNode event = user.get("/events?type=admin.&limit=1&destination=" + name).at("/items/0");

    assertThat(event.get("reason").asString()).isEqualTo("purged 1 message from " + queue);
    assertThat(event.at("/details/userName").asString()).isEqualTo("ada");
  }
}
