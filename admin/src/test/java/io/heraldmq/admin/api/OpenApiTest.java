package io.heraldmq.admin.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.admin.Administration;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.config.BrokerConfig;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Keeps the OpenAPI file true. */
class OpenApiTest {
  private final JsonNode file =
      new YAMLMapper().readTree(Api.class.getResourceAsStream("openapi.yaml"));

  @Test
  void itHasEveryRouteAndNoOther(@TempDir Path folder) throws Exception {
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : file.get("paths").properties()) {
      for (String method : path.getValue().propertyNames()) {
        described.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey());
      }
    }

    try (HttpPort port = BrokerHttp.open(BrokerConfig.defaults(folder), HttpAddress.FREE)) {
      assertThat(described)
          .containsExactlyInAnyOrderElementsOf(new Api(new Administration(null), port).addRoutes());
    }
  }

  @Test
  void everyReferenceLeadsSomewhere() {
    assertThat(file.findValuesAsString("$ref"))
        .isNotEmpty()
        .allMatch(reference -> file.at(reference.substring(1)).isObject());
  }

  @ParameterizedTest
  @CsvSource({
    "Broker, BrokerView",
    "Usage, BrokerView$Usage",
    "Counts, Counts",
    "Destination, DestinationView",
    "Subscription, SubscriptionView",
    "Connection, ConnectionView",
    "Consumer, ConsumerView",
    "Producer, ProducerView",
    "Bridge, BridgeView",
    "Transaction, TransactionView",
    "Diagnosis, Diagnosis",
    "Cause, Diagnosis$Cause",
    "Trace, Trace",
    "Step, Trace$Step",
    "Location, Trace$Location",
    "EventPage, EventPage",
    "Event, EventPage$Item",
    "Job, Progress"
  })
  void aSchemaHasEveryFieldAndValueOfItsView(String schema, String view) throws Exception {
    JsonNode properties = file.at("/components/schemas/" + schema + "/properties");

    for (RecordComponent field :
        Class.forName("io.heraldmq.engine.view." + view).getRecordComponents()) {
      assertThat(properties.propertyNames()).contains(field.getName());
      if (field.getType().isEnum()) {
        assertThat(
                properties.get(field.getName()).get("enum").valueStream().map(JsonNode::asString))
            .containsExactlyInAnyOrderElementsOf(
                Stream.of(field.getType().getEnumConstants()).map(Object::toString).toList());
      }
    }
  }
}
