package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import java.util.List;

/** The settings of a {@code <policyEntry>} that Herald does not act on. */
final class PolicyRules {
  private static final String CANNOT =
      "Herald cannot do this; remove it if no application relies on it";

  static final List<Rule> CURSORS =
      List.of(
          notNeeded(
              """
              storeCursor fileCursor fileQueueCursor storeDurableSubscriberCursor
              fileDurableSubscriberCursor vmDurableCursor""",
              "a backlog spills to disk by itself"));

  private static final List<Rule> ENTRY =
      List.of(
          notNeeded(
              """
              maxPageSize maxBrowsePageSize maxExpirePageSize cursorMemoryHighWaterMark useCache
              lazyDispatch optimizedDispatch reduceMemoryFootprint minimumMessageSize
              doOptimzeMessageStorage optimizeMessageStoreInFlightLimit""",
              "it tunes Classic's paging and cursors"),
          notNeeded(
              """
              enableAudit maxAuditDepth maxQueueAuditDepth maxProducersToAudit
              sendDuplicateFromStoreToDLQ""",
              "Herald always stores a repeated send once"),
          notNeeded("blockedProducerWarningInterval", "only Classic's log uses it"),
          notNeeded(
              "useTopicSubscriptionInflightStats", "it tunes a feature that Herald does not have"),
          notNeeded(
              "networkBridgeFilterFactory",
              "stranded messages flow back unless their bridge has flowBack=\"false\""),
          warn("gcWithNetworkConsumers", "a destination that a bridge reads is in use")
              .unless(false),
          notNeeded(
              "messageGroupMapFactory messageGroupMapFactoryType",
              "Herald tells message groups apart by a 64-bit hash, and has no buckets"),
          warn(
                  "advancedMessageStatisticsEnabled advancedNetworkStatisticsEnabled",
                  "Herald keeps no such statistics")
              .unless(false),
          warn(
              "sendFailIfNoSpace sendFailIfNoSpaceAfterTimeout",
              "only the one on <systemUsage> applies"),
          warn("maxDestinations", "Herald does not apply this limit").unless(-1),
          warn("storeUsageHighWaterMark", "Herald does not apply this limit").unless(100),
          warn("usePrefetchExtension", "Herald has no such switch"),
          refuse("allowTempDestinationStealing", CANNOT).unless(false),
          refuse("messageInterceptorStrategy", CANNOT));

  private static final List<Rule> DISPATCH =
      List.of(
          notNeeded(
              "roundRobinDispatchPolicy simpleDispatchPolicy strictOrderDispatchPolicy",
              "a topic's subscribers all get its messages, in one order"),
          refuse(
              "priorityDispatchPolicy priorityNetworkDispatchPolicy clientIdFilterDispatchPolicy",
              CANNOT));

  private static final List<Rule> EVICTION =
      List.of(
          notNeeded("oldestMessageEvictionStrategy", "the oldest message always goes first"),
          refuse(
              "oldestMessageWithLowestPriorityEvictionStrategy uniquePropertyMessageEvictionStrategy",
              CANNOT));

  private PolicyRules() {}

  static void apply(Element entry) {
    entry.apply(ENTRY);
    entry.choice("pendingDurableSubscriberPolicy").ifPresent(choice -> choice.apply(CURSORS));
    entry
        .choice("dispatchPolicy")
        .map(BeansReader::inline)
        .ifPresent(choice -> choice.apply(DISPATCH));
    entry.choice("messageEvictionStrategy").ifPresent(choice -> choice.apply(EVICTION));
  }
}
