package io.heraldmq.conformance.tools;

import io.heraldmq.conformance.admin.AdminScenarios;
import io.heraldmq.conformance.admin.ApiClient;
import tools.jackson.databind.JsonNode;

/** Scenarios on a broker with MBeans, an admin and a plain user. */
abstract class ToolScenarios extends AdminScenarios {
  static final String USERS =
      """
      <plugins><simpleAuthenticationPlugin><users>
        <authenticationUser username="ada" password="a" groups="admins"/>
        <authenticationUser username="bob" password="b" groups="users"/>
      </users></simpleAuthenticationPlugin></plugins>
      """;

  /** As the admin. */
  @Override
  protected void connectApi() {
    super.connectApi();
    api = api.as("ada", "a");
  }

  /** Its name is its own, since classes run at once in one JVM. */
  void configure(String children) {
    broker.name(getClass().getSimpleName()).withJmx().children(children + USERS);
    broker.attributes("schedulerSupport='true'");
  }

  String brokerBean() {
    return "org.apache.activemq:type=Broker,brokerName=" + getClass().getSimpleName();
  }

  String queueBean(String queueName) {
    return brokerBean() + ",destinationType=Queue,destinationName=" + queueName;
  }

  JsonNode latestChange() throws Exception {
    return api.get("/events?type=admin.&limit=1&destination=" + ApiClient.encoded(name))
        .at("/items/0");
  }
}
