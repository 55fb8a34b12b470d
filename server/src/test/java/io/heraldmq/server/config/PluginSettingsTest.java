package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.DeadLetterDrops;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Redelivery;
import io.heraldmq.engine.config.TimeStamping;
import io.heraldmq.message.Destination;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PluginSettingsTest extends ConfigFixture {
  @Test
  void pluginsWithoutAttributesHaveClassicsDefaults() {
    String bare =
        """
        <statisticsBrokerPlugin/><timeStampingBrokerPlugin/><discardingDLQBrokerPlugin/>
        <forcePersistencyModeBrokerPlugin/><redeliveryPlugin/>""";
    assertThat(engine(bare))
        .isEqualTo(
            EngineConfig.builder()
                .statistics(true)
                .timeStamping(new TimeStamping(0, 0, false))
                .deadLetterDrops(new DeadLetterDrops(true, true, true, List.of()))
                .forcePersistent(false)
                .build());
  }

  @Test
  void attributesOfPluginsAreHonoured() {
    EngineConfig engine =
        engine(
            """
            <timeStampingBrokerPlugin zeroExpirationOverride='1' ttlCeiling='2' futureOnly='true'/>
            <forcePersistencyModeBrokerPlugin persistenceFlag='true'/>
            <redeliveryPlugin fallbackToDeadLetter='false' sendToDlqIfMaxRetriesExceeded='false'/>
            <bean class='org.apache.activemq.plugin.DiscardingDLQBrokerPlugin'>
              <property name='dropAll' value='false'/>
              <property name='dropTemporaryTopics' value='false'/>
              <property name='dropOnly' value='a.[0-9]{2}  b'/>
            </bean>""");
    assertThat(engine.timeStamping()).isEqualTo(new TimeStamping(1, 2, true));
    assertThat(engine.forcePersistent()).isTrue();
    assertThat(engine.redelivery()).isEqualTo(new Redelivery(List.of(), false, false));
    assertThat(engine.deadLetterDrops().temporaryTopics()).isFalse();
    assertThat(
            Stream.of("a.12", "a.1", "b", "bb")
                .filter(name -> engine.deadLetterDrops().covers(Destination.queue(name))))
        .containsExactly("a.12", "b");
  }

  @Test
  void dropOnlyWarnsWhileEverythingIsDropped() {
    ConfigReport report = read(plugins("<discardingDLQBrokerPlugin dropOnly='a'/>"));
    assertThat(texts(report, Verdict.WARNED)).singleElement().asString().contains("dropAll");
    assertThat(onlyError(plugins("<discardingDLQBrokerPlugin dropOnly='a['/>")))
        .contains("regular expressions");
  }

  @Test
  void retriesFollowTheirEntryOrElseTheDefault() {
    String map =
        """
        <defaultEntry><redeliveryPolicy backOffMultiplier='2' maximumRedeliveryDelay='5'/></defaultEntry>
        <redeliveryPolicyEntries>
          <redeliveryPolicy queue='a.>' maximumRedeliveries='-1' initialRedeliveryDelay='10'
              redeliveryDelay='20' useExponentialBackOff='true' maximumRedeliveryDelay='900'
              useCollisionAvoidance='true'/>
        </redeliveryPolicyEntries>""";
    Redelivery redelivery = engine(retries(map)).redelivery();
    Redelivery.Rule own = redelivery.ruleFor(Destination.queue("a.b")).orElseThrow();
    Redelivery.Rule other = redelivery.ruleFor(Destination.queue("b")).orElseThrow();
    assertThat(own).isEqualTo(new Redelivery.Rule(own.queues(), -1, 10, 20, 5, 900, 0.15));
    assertThat(other).isEqualTo(new Redelivery.Rule(other.queues(), 6, 1000, 1000, 1, -1, 0));
  }

  @Test
  void retriesNeedAQueueAndTheScheduler() {
    String xml = plugins(retries("<entries><redeliveryPolicy queue='a'/></entries>"));
    assertThat(onlyError(xml.replace("queue=", "topic="))).contains("only the messages of queues");
    assertThat(onlyError(xml.replace("<broker>", "<broker schedulerSupport='false'>")))
        .contains("needs the scheduler");
  }

  private EngineConfig engine(String plugins) {
    return config(plugins(plugins)).engine();
  }

  private static String plugins(String plugins) {
    return broker("<plugins>" + plugins + "</plugins>");
  }

  private static String retries(String map) {
    return "<redeliveryPlugin><redeliveryPolicyMap><redeliveryPolicyMap>"
        + map
        + "</redeliveryPolicyMap></redeliveryPolicyMap></redeliveryPlugin>";
  }
}
