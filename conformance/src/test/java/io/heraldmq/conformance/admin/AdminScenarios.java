package io.heraldmq.conformance.admin;

import io.heraldmq.conformance.harness.Client;
import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;

/** Scenarios on a broker that has an HTTP port. */
public abstract class AdminScenarios extends SharedBrokerScenarios {
  protected ApiClient api;

  @BeforeAll
  @Override
  protected void startBroker() throws Exception {
    broker.withHttp();
    super.startBroker();
    connectApi();
  }

  /** Again after each restart. */
  protected void connectApi() {
    api = new ApiClient(broker.httpUrl());
    await("the broker is ready", api::isReady);
  }

  protected Client client(String options, int mode) throws JMSException {
    return new Client(broker.connect(options), mode);
  }

  protected Client client() throws JMSException {
    return client("", Session.AUTO_ACKNOWLEDGE);
  }

  /** The API's path of the scenario's queue, and what follows it. */
  protected String at(String rest) {
    return "/queues/" + name + rest;
  }

  protected long sizeOf(String queueName) throws Exception {
    return api.get("/queues/" + queueName).at("/counts/size").asLong();
  }

  /** Has a consumer fail on the next message, which its client then gives up on. */
  protected void poison(jakarta.jms.Destination from) throws JMSException {
    Client failing =
        client(
            "jms.redeliveryPolicy.maximumRedeliveries=0&jms.prefetchPolicy.all=0",
            Session.SESSION_TRANSACTED);
    next(failing.consume(from));
    failing.session.rollback();
    failing.connection.close();
  }

  /** Fills a queue with persistent texts, each with its number as the property {@code n}. */
  protected void fill(String queueName, int count, String moreFields) throws Exception {
    String lines =
        IntStream.range(0, count)
            .mapToObj(n -> "{`body`:`" + n + "`,`properties`:{`n`:" + n + "}" + moreFields + "}\n")
            .collect(Collectors.joining());
    api.succeed("POST", "/queues/" + queueName + "/import", lines);
  }
}
