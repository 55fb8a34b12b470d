package io.heraldmq.engine;

import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.ProducerDetails;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open connections. A client ID belongs to one of them at a time. */
final class Clients {
  private final Map<String, Client> byConnectionId = new LinkedHashMap<>();
  private final Map<String, Client> byClientId = new HashMap<>();
  long admittedCount;

  void admit(Client client) throws Refusal {
    ConnectionDetails details = client.details();
    Client earlier = byConnectionId.get(details.connectionId());
    if (earlier != null
        && earlier.details().clientId().equals(details.clientId())
        && Objects.equals(earlier.details().userName(), details.userName())) {
      earlier.evict("the client reconnected from " + details.remoteAddress());
    }
    Client rival =
        byClientId.getOrDefault(details.clientId(), byConnectionId.get(details.connectionId()));
    if (rival != null) {
      throw new Refusal(
          Refusal.Kind.CLIENT_ID_IN_USE,
          "Client %s is already connected from %s"
              .formatted(details.clientId(), rival.details().remoteAddress()));
    }
    byConnectionId.put(details.connectionId(), client);
    byClientId.put(details.clientId(), client);
    admittedCount++;
  }

  void remove(Client client) {
    byConnectionId.remove(client.details().connectionId(), client);
    byClientId.remove(client.details().clientId(), client);
  }

  /** The same user's other connection with this client ID. */
  @Nullable Client rivalOf(ConnectionDetails details) {
    Client rival = byClientId.get(details.clientId());
    return rival != null
            && !rival.details().connectionId().equals(details.connectionId())
            && Objects.equals(rival.details().userName(), details.userName())
        ? rival
        : null;
  }

  @Nullable Client withConnectionId(String connectionId) {
    return byConnectionId.get(connectionId);
  }

  /** The ID of the connection that has this client ID. */
  @Nullable String connectionIdOf(String clientId) {
    Client client = byClientId.get(clientId);
    return client == null ? null : client.details().connectionId();
  }

  /** Each destination as often as a producer names it. */
  Stream<Destination> producedDestinations() {
    return byConnectionId.values().stream()
        .flatMap(client -> client.producers().stream())
        .map(ProducerDetails::destination)
        .filter(Objects::nonNull)
        .flatMap(destination -> destination.parts().stream());
  }

  List<Client> all() {
    return List.copyOf(byConnectionId.values());
  }
}
