package io.heraldmq.engine.advisory;

import static io.heraldmq.engine.advisory.AdvisoryNames.FAMILY;
import static io.heraldmq.engine.advisory.AdvisoryNames.KIND;
import static io.heraldmq.engine.advisory.AdvisoryNames.PREFIX;
import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.config.Spelling;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says in the log why a subscriber that seems to want advisories will get none. */
final class Hints {
  private static final Logger LOG = LoggerFactory.getLogger(Hints.class);
  private static final Pattern STEM =
      Pattern.compile("ActiveMQ\\.Advisory(\\.|$)", Pattern.CASE_INSENSITIVE);
  private static final Pattern KIND_WORD = Pattern.compile("(temp)?(queue|topic)s?");

  private final Routes routes;
  private final boolean advisorySupport;

  Hints(Routes routes, boolean advisorySupport) {
    this.routes = routes;
    this.advisorySupport = advisorySupport;
  }

  /** For a consumer of ordinary destinations, whose name may be a near miss. */
  void checkOrdinary(String clientId, Destination destination) {
    for (Destination part : destination.parts()) {
      var stem = STEM.matcher(part.name());
      if (stem.lookingAt() && !AdvisoryNames.isAdvisory(part)) {
        var meant = Destination.topic(PREFIX + part.name().substring(stem.end()));
        warnOfName(
            clientId, part, fires(meant) ? AdvisoryNames.meaningOf(meant).name() : nearest(meant));
      }
    }
  }

  void checkAdvisories(@Nullable String clientId, Destination destination) {
    for (Destination part : destination.parts()) {
      // Every stock connection follows temporary destinations, whether or not it needs to.
      if (!AdvisoryNames.isAdvisory(part) || AdvisoryNames.tellsOfTemporaries(part)) {
        continue;
      }
      if (!fires(part)) {
        warnOfName(clientId, part, nearest(part));
        continue;
      }
      String setting = advisorySupport ? missingSwitch(part) : "advisorySupport=\"true\"";
      if (setting != null) {
        LOG.info("Client {} subscribed to {}, which is silent without {}", clientId, part, setting);
      }
    }
  }

  private static void warnOfName(@Nullable String clientId, Destination written, String nearest) {
    LOG.warn(
        "Client {} subscribed to {}, where no advisory is ever sent. The nearest real topic is {}",
        clientId,
        written,
        nearest);
  }

  private static boolean fires(Destination topic) {
    return !Topics.of(topic).families().isEmpty();
  }

  /** Null for a wildcard too, which may match destinations with any policy. */
  private @Nullable String missingSwitch(Destination topic) {
    var pattern = new DestinationPattern(AdvisoryNames.meaningOf(topic));
    Set<Family> families = AdvisoryNames.familiesOf(pattern);
    if (pattern.hasWildcard()) {
      return null;
    }
    Family family = families.iterator().next();
    List<String> segments = pattern.segments();
    Destination about =
        segments.size() > KIND + 1 ? destinationIn(segments.subList(KIND, segments.size())) : null;
    if (routes.isAnnounced(family, about)) {
      return null;
    }
    return about == null
        ? "anonymousProducerAdvisorySupport=\"true\""
        : "%s=\"true\" in the policyEntry of %s".formatted(attributeOf(family), about);
  }

  private static String attributeOf(Family family) {
    return switch (requireNonNull(family.policySwitch())) {
      case DELIVERED -> "advisoryForDelivery";
      case DISPATCHED -> "advisoryForDispatched";
      case CONSUMED -> "advisoryForConsumed";
      case DISCARDED -> "advisoryForDiscardingMessages";
      case NO_CONSUMERS -> "sendAdvisoryIfNoConsumers";
      case SLOW_CONSUMERS -> "advisoryForSlowConsumers";
      case FAST_PRODUCERS -> "advisoryForFastProducers";
      case FULL -> "advisoryWhenFull";
    };
  }

  private static String nearest(Destination topic) {
    List<String> segments = DestinationPattern.segmentsOf(AdvisoryNames.meaningOf(topic).name());
    Map<String, Family> named = new LinkedHashMap<>();
    Arrays.stream(Family.values()).forEach(family -> named.put(family.segment, family));
    Family family =
        requireNonNull(named.get(Spelling.leastUnlike(segments.get(FAMILY), named.keySet())));
    return family.topic(destinationIn(segments.subList(KIND, segments.size()))).name();
  }

  /** Reads what follows a family's segment. The kind may be misspelt or missing. */
  private static Destination destinationIn(List<String> segments) {
    String first = segments.isEmpty() ? "" : segments.get(0).toLowerCase(Locale.ROOT);
    boolean hasKind = KIND_WORD.matcher(first).matches();
    String name = String.join(".", segments.subList(hasKind ? 1 : 0, segments.size()));
    Destination.Kind kind =
        hasKind && first.contains("topic") ? Destination.Kind.TOPIC : Destination.Kind.QUEUE;
    return new Destination(kind, name.isEmpty() ? DestinationPattern.REST : name);
  }
}
