package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.heraldmq.engine.config.Grants;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Subject;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.NameFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a durable subscription here for each topic that has any beyond one link. Their names are
 * stored, since a broker tells a new bridge only of the subscribers that are connected.
 */
final class DurableDemand {
  private static final Logger LOG = LoggerFactory.getLogger(DurableDemand.class);
  private static final String KEY = "remote-subscription/";
  private static final int LONGEST_CLAIM = 8_192;
  private static final int CLAIM_BYTES = 256;

  private record Claim(Destination topic, List<String> path) {}

  private final Core core;
  private final Link link;
  private final Demand demand;
  private final String clientId;
  private final String keyPrefix;
  private final Map<SubscriptionName, Claim> claims = new HashMap<>();
  private final Map<Destination, Integer> claimCounts = new HashMap<>();
  private final Map<Destination, Consumer> consumers = new HashMap<>();

  DurableDemand(Core core, Link link, Demand demand) {
    this.core = core;
    this.link = link;
    this.demand = demand;
    clientId = link.client.details().clientId();
    keyPrefix = keyPrefixOf(clientId);
  }

  /** Counts the stored names, and drops those of bridges that have no subscription left here. */
  static void restore(Core core) {
    Set<String> livePrefixes =
        core.subscriptions.durables().stream()
            .filter(durable -> durable.terms.bridged())
            .map(durable -> keyPrefixOf(durable.name.clientId()))
            .collect(toSet());
    List<String> stale = new ArrayList<>();
    core.readCatalog(
        KEY,
        (suffix, in) -> {
          int colon = suffix.indexOf(':');
          int end = colon + 1 + Integer.parseInt(suffix.substring(0, colon));
          if (livePrefixes.contains(KEY + suffix.substring(0, end))) {
            core.links.followedBytes.add(bytesAt(core, KEY + suffix));
          } else {
            stale.add(KEY + suffix);
          }
        });
    stale.forEach(core.store::delete);
  }

  void start() {
    core.readCatalog(
        keyPrefix,
        (suffix, in) -> {
          var name = new SubscriptionName(in.text(), in.text());
          Destination topic = NameFormat.destination(in);
          // Any user may take the client ID of a bridge that is down.
          if (mayRead(topic)) {
            claims.put(
                name, new Claim(topic, Stream.generate(in::text).limit(in.number()).toList()));
            claimCounts.merge(topic, 1, Integer::sum);
          }
        });
    Map.copyOf(claims)
        .forEach(
            (name, claim) -> {
              if (!isCarried(claim.topic())) {
                release(name);
              } else if (!link.rules().dynamicOnly()) {
                serve(claim);
              }
            });
    core.subscriptions
        .durableTerms()
        .forEach(
            (name, terms) -> {
              Destination topic = terms.destination();
              if (terms.bridged()
                  && name.equals(new SubscriptionName(clientId, nameFor(topic)))
                  && !claimCounts.containsKey(topic)) {
                serve(new Claim(topic, List.of()));
                retire(topic);
              }
            });
  }

  void onSubscribed(ConsumerDetails remote) throws Refusal {
    if (claims.size() >= Demand.MOST_FOLLOWED) {
      throw new Refusal(
          Refusal.Kind.NO_SPACE,
          "A bridge follows at most " + Demand.MOST_FOLLOWED + " durable subscriptions");
    }
    if (!claims.containsKey(nameOf(remote))) {
      core.links.followedBytes.check();
    }
    claim(remote, true);
  }

  void onUnsubscribed(Subject.SubscriptionEnd end) {
    var name = new SubscriptionName(end.clientId(), end.subscriptionName());
    // A subscription that any client may join is ended in the name of one of them.
    release(claims.containsKey(name) ? name : new SubscriptionName("", end.subscriptionName()));
  }

  /** Catches up with what was subscribed and unsubscribed while the bridge was down. */
  void reconcile(List<ConsumerDetails> all) {
    Set<SubscriptionName> names = all.stream().map(DurableDemand::nameOf).collect(toSet());
    claims.keySet().stream().filter(name -> !names.contains(name)).toList().forEach(this::release);
    if (!link.rules().staticOnly() && link.rules().letsConsumerOn(0)) {
      all.stream()
          .filter(remote -> remote.brokerPath().isEmpty())
          .limit(Math.max(0, Demand.MOST_FOLLOWED - claims.size()))
          .filter(remote -> mayRead(remote.destination()) && !core.links.followedBytes.isSpent())
          .forEach(remote -> claim(remote, !link.rules().dynamicOnly()));
    }
  }

  private void claim(ConsumerDetails remote, boolean serveNow) {
    SubscriptionName name = nameOf(remote);
    var claim = new Claim(remote.destination(), remote.brokerPath());
    Claim before = claims.get(name);
    if (before != null && !before.topic().equals(claim.topic())) {
      release(name);
    }
    if (!isCarried(claim.topic()) || !isFitToStore(name, claim) || (serveNow && !serve(claim))) {
      return;
    }
    if (!core.store.catalog().containsKey(keyOf(name))) {
      claims.put(name, claim);
      claimCounts.merge(claim.topic(), 1, Integer::sum);
      var note = new ByteWriter().text(name.clientId()).text(name.name());
      NameFormat.write(note, claim.topic());
      note.number(claim.path().size());
      claim.path().forEach(note::text);
      core.store.put(keyOf(name), note.toBytes());
      core.links.followedBytes.add(bytesAt(core, keyOf(name)));
    }
  }

  private void release(SubscriptionName name) {
    Claim claim = claims.remove(name);
    if (claim != null) {
      core.links.followedBytes.add(-bytesAt(core, keyOf(name)));
      core.store.delete(keyOf(name));
      if (requireNonNull(claimCounts.merge(claim.topic(), -1, Integer::sum)) == 0) {
        claimCounts.remove(claim.topic());
        retire(claim.topic());
      }
    }
  }

  /** False if this broker refuses. */
  private boolean serve(Claim claim) {
    Consumer consumer = consumers.get(claim.topic());
    if (consumer == null) {
      var wish = new Demand.Wish(claim.topic(), demand.pathVia(claim.path()));
      consumer = demand.open(wish, nameFor(claim.topic()), 0);
    }
    if (consumer != null) {
      consumers.put(claim.topic(), consumer);
      link.shipping.reinstate(consumer);
    }
    return consumer != null;
  }

  private void retire(Destination topic) {
    Consumer consumer = consumers.get(topic);
    if (consumer != null) {
      link.shipping.retire(consumer, () -> unsubscribe(topic));
    }
  }

  private void unsubscribe(Destination topic) {
    consumers.remove(topic);
    try {
      link.client.unsubscribe(nameFor(topic));
    } catch (Refusal refusal) {
      LOG.warn(
          "Bridge {} keeps its subscription to {}: {}",
          link.rules().name(),
          topic,
          refusal.getMessage());
    }
  }

  private boolean mayRead(Destination topic) {
    return link.client.access.allows(Grants.Right.READ, topic);
  }

  /** The catalog has the note, and the bridge has it again as objects. */
  private static long bytesAt(Core core, String key) {
    return CLAIM_BYTES + 2L * (key.length() + requireNonNull(core.store.catalog().get(key)).length);
  }

  private static String keyPrefixOf(String clientId) {
    return KEY + clientId.length() + ":" + clientId;
  }

  private boolean isCarried(Destination topic) {
    return topic.kind() == Destination.Kind.TOPIC
        && Subscriptions.topicsOf(topic).stream().anyMatch(link.rules()::mayCarry);
  }

  /** What is stored stays in the heap too. */
  private static boolean isFitToStore(SubscriptionName name, Claim claim) {
    long length =
        (long) name.clientId().length()
            + name.name().length()
            + claim.topic().name().length()
            + claim.path().stream().mapToLong(id -> id.length() + 1).sum();
    if (length > LONGEST_CLAIM) {
      LOG.warn(
          "A bridge ignores a durable subscription whose names have over {} characters",
          LONGEST_CLAIM);
    }
    return length <= LONGEST_CLAIM;
  }

  /** ActiveMQ's name for it, which its bridges recognise. */
  private String nameFor(Destination topic) {
    return "NC-DS_" + core.config.brokerName() + "_" + topic.name();
  }

  private String keyOf(SubscriptionName name) {
    return keyPrefix + name.clientId().length() + ":" + name.clientId() + name.name();
  }

  private static SubscriptionName nameOf(ConsumerDetails remote) {
    return new SubscriptionName(
        requireNonNullElse(remote.clientId(), ""),
        requireNonNullElse(remote.subscriptionName(), ""));
  }
}
