package io.heraldmq.admin.jmx;

import io.heraldmq.admin.About;
import io.heraldmq.admin.Admin;
import io.heraldmq.engine.view.BridgeView;
import io.heraldmq.engine.view.BrokerView;
import io.heraldmq.engine.view.ConnectionView;
import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.engine.view.ProducerView;
import io.heraldmq.message.Destination;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Finds a broker's beans. Nothing is registered: they are made from snapshots. */
final class Catalog {
  // Tools ask bean by bean. A snapshot that lasts in proportion to their number keeps a walk over
  // all of them linear, and a small broker's readings exact.
  private static final Duration LIFETIME_PER_BEAN = Duration.ofNanos(100_000);

  final Admin admin;
  final BeanNames names;
  final Family<DestinationView> destinations;
  final Family<Subscriber> subscribers;
  final Family<ProducerView> producers;
  private final Family<BrokerView> broker;
  private final Family<Admin> health;
  private final Family<Admin> scheduler;
  private final Family<Map.Entry<String, String>> connectors;
  private final Family<ConnectionView> byClientId;
  private final Family<ConnectionView> byAddress;
  private final Family<BridgeView> networks;
  private final Family<BridgeView> bridges;
  private final List<Family<?>> families = new ArrayList<>();

  Catalog(Admin admin, String domain) {
    this.admin = admin;
    About about = admin.about();
    names = new BeanNames(domain, about.name());
    BeanType<DestinationView> queue = DestinationBeans.queue(this);
    BeanType<DestinationView> topic = DestinationBeans.topic(this);
    BeanType<Subscriber> durable = ClientBeans.durableSubscriber();
    BeanType<Subscriber> consumer = ClientBeans.consumer();
    BeanType<ConnectionView> connection = ClientBeans.connection(this);

    broker = add(() -> List.of(admin.broker()), view -> names.of(), BrokerBeans.broker(this));
    health = add(() -> List.of(admin), same -> names.of("service", "Health"), BrokerBeans.health());
    scheduler =
        add(
            () -> about.scheduler() ? List.of(admin) : List.of(),
            same -> names.of("service", "JobScheduler", "name", "JMS"),
            SchedulerBean.type());
    destinations =
        addMixed(
            admin::destinations,
            view -> names.at(view.destination()),
            view -> view.destination().isQueue() ? queue : topic);
    subscribers =
        addMixed(
            () -> Subscriber.all(admin), this::nameOf, each -> each.durable() ? durable : consumer);
    producers = add(admin::producers, this::nameOf, ClientBeans.producer());
    connectors =
        add(
            () -> List.copyOf(about.connectors().entrySet()),
            each -> names.of("connector", "clientConnectors", "connectorName", each.getKey()),
            BrokerBeans.connector());
    byClientId =
        add(admin::connections, view -> connectionName("clientId", view.clientId()), connection);
    byAddress =
        add(
            admin::connections,
            view -> connectionName("remoteAddress", view.remoteAddress()),
            connection);
    networks =
        add(
            admin::bridges,
            view -> names.of("connector", "networkConnectors", "networkConnectorName", view.name()),
            BrokerBeans.network());
    bridges =
        add(
            () -> admin.bridges().stream().filter(BridgeView::connected).toList(),
            this::nameOf,
            BrokerBeans.bridge());
  }

  @Nullable Bean<?> find(ObjectName name) {
    return familyOf(name).beans().get(name);
  }

  /** The broker's own bean comes first. */
  Map<ObjectName, Bean<?>> all() {
    Map<ObjectName, Bean<?>> all = new LinkedHashMap<>();
    families.forEach(family -> all.putAll(family.beans()));
    return all;
  }

  /** After an operation, so that its caller reads what it did. */
  void forget() {
    families.forEach(Family::forget);
  }

  private Family<?> familyOf(ObjectName name) {
    String endpoint = name.getKeyProperty("endpoint");
    String connectionView = name.getKeyProperty("connectionViewType");
    String service = name.getKeyProperty("service");
    if (endpoint != null) {
      return endpoint.equals("Consumer") ? subscribers : producers;
    } else if (name.getKeyProperty("destinationType") != null) {
      return destinations;
    } else if (connectionView != null) {
      return connectionView.equals("clientId") ? byClientId : byAddress;
    } else if (name.getKeyProperty("networkConnectorName") != null) {
      return name.getKeyProperty("networkBridge") == null ? networks : bridges;
    } else if (service != null) {
      return service.equals("Health") ? health : scheduler;
    }
    return name.getKeyProperty("connectorName") == null ? broker : connectors;
  }

  private <T> Family<T> add(
      Supplier<List<T>> source, Function<T, ObjectName> nameOf, BeanType<T> type) {
    return addMixed(source, nameOf, subject -> type);
  }

  private <T> Family<T> addMixed(
      Supplier<List<T>> source, Function<T, ObjectName> nameOf, Function<T, BeanType<T>> typeOf) {
    var family = new Family<>(source, nameOf, typeOf, this::lifetime);
    families.add(family);
    return family;
  }

  private Duration lifetime() {
    return LIFETIME_PER_BEAN.multipliedBy(families.stream().mapToLong(Family::lastSize).sum());
  }

  private ObjectName nameOf(Subscriber each) {
    return names.consumer(each.destination(), each.clientId(), each.id());
  }

  private ObjectName nameOf(ProducerView view) {
    Destination to = view.destination();
    String[] keys = {
      "endpoint", to == null ? "dynamicProducer" : "Producer",
      "clientId", view.clientId(),
      "producerId", view.id()
    };
    return to == null ? names.of(keys) : names.at(to, keys);
  }

  private ObjectName nameOf(BridgeView view) {
    String[] keys = {
      "connector", "networkConnectors",
      "networkConnectorName", view.name(),
      "networkBridge", String.valueOf(view.address())
    };
    return names.of(keys);
  }

  /** The engine does not know which of several connectors a connection came through. */
  private ObjectName connectionName(String viewType, String name) {
    Set<String> all = admin.about().connectors().keySet();
    String[] keys = {
      "connector",
      "clientConnectors",
      "connectorName",
      all.size() == 1 ? all.iterator().next() : "any",
      "connectionViewType",
      viewType,
      "connectionName",
      name
    };
    return names.of(keys);
  }
}
