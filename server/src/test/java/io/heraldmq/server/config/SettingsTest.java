package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.HistoryLimits;
import io.heraldmq.engine.config.PendingLimit;
import io.heraldmq.engine.config.Policies;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.PolicySwitch;
import io.heraldmq.engine.config.Prefetch;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.openwire.OpenWireOptions;
import io.heraldmq.server.config.tree.Verdict;
import io.heraldmq.store.StoreLimits;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends ConfigFixture {
  @Test
  void emptyBrokerIsTheSameAsNoFileButForTheOtherProtocols() {
    assertThat(config("<broker/>"))
        .usingRecursiveComparison()
        .ignoringFields("origin", "connectors")
        .isEqualTo(reader().withoutFile().config().orElseThrow());
    assertThat(config("<broker/>").connectors()).containsExactly(ConnectorConfig.LOOPBACK);
  }

  @Test
  void brokerAttributesAndDestinationsAreHonoured() {
    BrokerConfig config =
        config(
            """
            <beans xmlns='http://www.springframework.org/schema/beans' xmlns:amq='urn:any'>
              <amq:broker brokerName='a b' brokerId='id' persistent='FALSE' advisorySupport=' no '
                  anonymousProducerAdvisorySupport='true'>
                <amq:destinations>
                  <amq:queue name='x' physicalName='a, b'/><amq:topic name='c'/>
                  <amq:queue physicalName='d.>'/>
                </amq:destinations>
              </amq:broker>
            </beans>""");
    var destinations =
        List.of(Destination.queue("a"), Destination.queue("b"), Destination.topic("c"));
    assertThat(config.persistent()).isFalse();
    assertThat(config.engine())
        .isEqualTo(
            EngineConfig.builder()
                .brokerName("a_b")
                .brokerId("id")
                .advisorySupport(false)
                .anonymousProducerAdvisorySupport(true)
                .destinations(destinations)
                .build());
  }

  @Test
  void messagingAttributesOfTheBrokerAreHonoured() {
    String xml =
        """
        <broker schedulerSupport='false' populateJMSXUserID='true' sendOnceWindow='5'
            eventHistorySize='2 kb' eventHistoryMaxAge='6' schedulePeriodForDestinationPurge='7'
            offlineDurableSubscriberTimeout='8' offlineDurableSubscriberTaskSchedule='9'/>""";
    assertThat(config(xml).engine())
        .isEqualTo(
            EngineConfig.builder()
                .schedulerSupport(false)
                .populateUserId(true)
                .sendOnceWindow(5)
                .history(new HistoryLimits(2048, 6))
                .idleCheckMillis(7)
                .offlineSubscriptionMillis(8)
                .build());
  }

  @Test
  void connectorOptionsAreHonoured() {
    String uri =
        """
        NIO://[::1]:5?maximumConnections=7&wireFormat.maxFrameSize=2048\
        &wireFormat.maxInactivityDuration=-1&wireFormat.maxInactivityDurationInitalDelay=9\
        &wireFormat.tightEncodingEnabled=true&wireFormat.cacheEnabled=false&wireFormat.cacheSize=3\
        &transport.closeAsync=false""";
    var wire = new OpenWireOptions(2048, 0, 9, true, false, 3);
    assertThat(config(connector(uri.replace("&", "&amp;"))).connectors())
        .singleElement()
        .usingRecursiveComparison()
        .ignoringFields("name")
        .isEqualTo(new ConnectorConfig("", "nio", "::1", 5, 7, wire, null, false));
  }

  @ParameterizedTest
  @CsvSource({
    "10,10",
    "10 b,10",
    "2k,2048",
    "1 KB,1024",
    "64 mb,67108864",
    "1Gb,1073741824",
    "0,9223372036854775807",
    "99999999999 tb,9223372036854775807"
  })
  void sizesAreReadInEverySpelling(String size, long bytes) {
    String limit = "<storeUsage><storeUsage limit='" + size + "'/></storeUsage>";
    assertThat(config(usage("", limit)).limits().journalBytes()).isEqualTo(bytes);
  }

  @Test
  void percentagesTakeThePlaceOfLimits() {
    String limits =
        """
        <tempUsage><tempUsage limit='1' percentLimit='10' total='1000'/></tempUsage>
        <storeUsage><storeUsage percentLimit='50'/></storeUsage>
        <memoryUsage><memoryUsage percentOfJvmHeap='50'/></memoryUsage>""";
    dataOption = folder.resolve("not/yet/there");
    assertThat(config(usage("", limits)).limits())
        .isEqualTo(
            new StoreLimits(
                Runtime.getRuntime().maxMemory() / 2, folder.toFile().getTotalSpace() / 2, 100));
  }

  @ParameterizedTest
  @CsvSource({"true,500,0", "false,500,500", "false,0,60000"})
  void sendFailsAtOnceOrAfterItsTimeout(boolean atOnce, long timeout, long expected) {
    String attributes =
        "sendFailIfNoSpace='%s' sendFailIfNoSpaceAfterTimeout='%d'".formatted(atOnce, timeout);
    assertThat(config(usage(attributes, "")).engine().sendFailAfterMillis()).isEqualTo(expected);
  }

  @Test
  void everyPolicyFieldIsHonoured() {
    String entry =
        """
        <policyEntry queue='a.>,b' prioritizedMessages='false' persistJMSRedelivered='true'
            expireMessagesPeriod='5' queuePrefetch='1' queueBrowserPrefetch='2' topicPrefetch='3'
            durableTopicPrefetch='4' producerFlowControl='false' memoryLimit='1kb'
            includeBodyForAdvisory='true' allConsumersExclusiveByDefault='true'
            useConsumerPriority='false' strictOrderDispatch='true' alwaysRetroactive='true'
            consumersBeforeDispatchStarts='6' timeBeforeDispatchStarts='7'>
          <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
          <pendingMessageLimitStrategy>
            <prefetchRatePendingMessageLimitStrategy multiplier='2.5'/>
          </pendingMessageLimitStrategy>
        </policyEntry>""";
    Policies policies = config(policies(entry)).engine().policies();
    var expected =
        Policy.builder()
            .prioritizedMessages(false)
            .persistJmsRedelivered(true)
            .expireMessagesPeriodMillis(5)
            .prefetch(new Prefetch(1, 2, 3, 4))
            .pendingLimit(new PendingLimit.PrefetchMultiple(2.5))
            .producerFlowControl(false)
            .memoryLimitBytes(1024)
            .memoryCursor(true)
            .includeBodyForAdvisory(true)
            .allConsumersExclusive(true)
            .useConsumerPriority(false)
            .strictOrder(true)
            .alwaysRetroactive(true)
            .consumersBeforeDispatch(6)
            .millisBeforeDispatch(7)
            .build();
    assertThat(policies.of(Destination.queue("a.x"))).isEqualTo(expected);
    assertThat(policies.of(Destination.queue("b"))).isEqualTo(expected);
    assertThat(policies.of(Destination.topic("b"))).isEqualTo(Policy.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "advisoryForDelivery,DELIVERED",
    "advisoryForDispatched,DISPATCHED",
    "advisoryForConsumed,CONSUMED",
    "advisoryForDiscardingMessages,DISCARDED",
    "sendAdvisoryIfNoConsumers,NO_CONSUMERS",
    "advisoryForSlowConsumers,SLOW_CONSUMERS",
    "advisoryForFastProducers,FAST_PRODUCERS",
    "advisdoryForFastProducers,FAST_PRODUCERS",
    "advisoryWhenFull,FULL"
  })
  void eachSwitchTurnsOnItsAdvisory(String name, PolicySwitch advisory) {
    Policies policies =
        config(policies("<policyEntry topic='t' " + name + "='true'/>")).engine().policies();
    assertThat(policies.of(Destination.topic("t")).advisories()).containsExactly(advisory);
  }

  @Test
  void temporaryAndDefaultEntriesApply() {
    String map =
        """
        <destinationPolicy><policyMap>
          <defaultEntry><policyEntry>
            <pendingSubscriberPolicy><vmCursor/></pendingSubscriberPolicy>
            <pendingMessageLimitStrategy>
              <constantPendingMessageLimitStrategy limit='3'/>
            </pendingMessageLimitStrategy>
          </policyEntry></defaultEntry>
          <policyEntries><policyEntry tempQueue='true' memoryLimit='7'/></policyEntries>
        </policyMap></destinationPolicy>""";
    Policies policies = config(broker(map)).engine().policies();
    var temporary = new Destination(Destination.Kind.TEMPORARY_QUEUE, "ID:a.b-1:1");
    assertThat(policies.of(temporary).memoryLimitBytes()).isEqualTo(7);
    assertThat(policies.of(Destination.topic("t")))
        .isEqualTo(
            Policy.builder().memoryCursor(true).pendingLimit(new PendingLimit.Constant(3)).build());
  }

  @Test
  void secondEntryForTheSameNameIsIgnoredWithAWarning() {
    ConfigReport report =
        read(
            policies(
                "<policyEntry queue='q' memoryLimit='1'/>\n<policyEntry queue='q' memoryLimit='2'/>"));
    Policies policies = report.config().orElseThrow().engine().policies();
    assertThat(policies.of(Destination.queue("q")).memoryLimitBytes()).isEqualTo(1);
    assertThat(texts(report, Verdict.WARNED))
        .containsExactly(
            "2: <policyEntry>: only the entry on line 1 applies to queue://q; merge the two");
  }

  private static String usage(String attributes, String limits) {
    return broker(
        "<systemUsage><systemUsage %s>%s</systemUsage></systemUsage>"
            .formatted(attributes, limits));
  }
}
