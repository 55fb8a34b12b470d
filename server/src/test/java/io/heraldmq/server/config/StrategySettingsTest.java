package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.engine.config.DeadLetterStrategy;
import io.heraldmq.engine.config.DeadLetterStrategy.Discard;
import io.heraldmq.engine.config.DeadLetterStrategy.Individual;
import io.heraldmq.engine.config.DeadLetterStrategy.Naming;
import io.heraldmq.engine.config.DeadLetterStrategy.Shared;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.config.RecoveryPolicy;
import io.heraldmq.engine.config.SlowConsumerStrategy;
import io.heraldmq.message.Destination;
import io.heraldmq.server.config.tree.Verdict;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrategySettingsTest extends ConfigFixture {
  private static final String CLASSIC = "org.apache.activemq.broker.region.policy.";

  @Test
  void deadLetterStrategiesHaveClassicsDefaults() {
    assertThat(deadLetters("<sharedDeadLetterStrategy/>")).isEqualTo(DeadLetterStrategy.DEFAULT);
    assertThat(deadLetters("<individualDeadLetterStrategy enableAudit='false'/>").target())
        .isEqualTo(new Individual(Naming.FOR_QUEUES, Naming.FOR_TOPICS, false));
    assertThat(deadLetters("<discarding/>").target()).isEqualTo(new Discard());
  }

  @Test
  void individualStrategyNamesQueuesAndTopicsApart() {
    String strategy =
        """
        <individualDeadLetterStrategy queuePrefix='' queueSuffix='.q' topicPrefix='t.'
            topicSuffix='.s' useQueueForTopicMessages='false' destinationPerDurableSubscriber='true'
            processExpired='false' processNonPersistent='true' expiration='9'/>""";
    var target = new Individual(new Naming("", ".q", true), new Naming("t.", ".s", false), true);
    assertThat(deadLetters(strategy)).isEqualTo(new DeadLetterStrategy(target, false, true, 9));
  }

  @Test
  void beanMeansTheSameAsItsElement() {
    environment.put("LIFE", "9");
    String element =
        """
        <sharedDeadLetterStrategy processExpired='false' expiration='9'>
          <deadLetterQueue><queue physicalName='dead'/></deadLetterQueue>
        </sharedDeadLetterStrategy>""";
    String properties =
        """
        <property name='processExpired' value='false'/>
        <property name='expiration'><value>${LIFE}</value></property>
        <property name='deadLetterQueue'>
          <bean class='org.apache.activemq.command.ActiveMQQueue'><constructor-arg value='dead'/></bean>
        </property>""";
    assertThat(deadLetters(bean("SharedDeadLetterStrategy", properties)))
        .isEqualTo(deadLetters(element))
        .isEqualTo(new DeadLetterStrategy(new Shared(Destination.queue("dead")), false, false, 9));
    assertThat(deadLetters(bean("DiscardingDeadLetterStrategy", "")).target())
        .isEqualTo(new Discard());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      <property name='procesExpired' value='true'/> | did you mean processExpired?
      <property name='expiration' value='soon'/>    | milliseconds
      <property name='deadLetterQueue' ref='q'/>    | write it in place
      """)
  void badPropertyOfABeanIsNamedAtItsLine(String property, String cause) {
    String bean = bean("SharedDeadLetterStrategy", "\n" + property);
    assertThat(onlyError(entry("deadLetterStrategy", bean))).startsWith("2: ").contains(cause);
  }

  @Test
  void ownClassIsNotTakenForClassicsOfTheSameName() {
    String bean = "<bean class='com.example.SharedDeadLetterStrategy'/>";
    assertThat(onlyError(entry("deadLetterStrategy", bean))).contains("runs no Spring beans");
  }

  @Test
  void recoveryIsByCountSizeOrAge() {
    Map.of(
            "<noSubscriptionRecoveryPolicy/>", RecoveryPolicy.NONE,
            "<lastImageSubscriptionRecoveryPolicy/>", RecoveryPolicy.count(1),
            "<fixedCountSubscriptionRecoveryPolicy/>", RecoveryPolicy.count(100),
            "<fixedCountSubscriptionRecoveryPolicy maximumSize='3'/>", RecoveryPolicy.count(3),
            "<fixedSizedSubscriptionRecoveryPolicy/>", RecoveryPolicy.size(65_536),
            "<fixedSizedSubscriptionRecoveryPolicy maximumSize='4'/>", RecoveryPolicy.size(4),
            "<timedSubscriptionRecoveryPolicy/>", RecoveryPolicy.age(60_000),
            "<timedSubscriptionRecoveryPolicy recoverDuration='5'/>", RecoveryPolicy.age(5))
        .forEach(
            (xml, expected) ->
                assertThat(policy(entry("subscriptionRecoveryPolicy", xml)).recovery())
                    .isEqualTo(expected));
    assertThat(
            onlyError(
                entry("subscriptionRecoveryPolicy", "<queryBasedSubscriptionRecoveryPolicy/>")))
        .contains("choose one of those");
  }

  @Test
  void slowConsumersAreFoundByPrefetchOrByAcknowledgements() {
    String byAcks =
        """
        <abortSlowAckConsumerStrategy maxTimeSinceLastAck='1' ignoreIdleConsumers='false'
            checkPeriod='2' maxSlowDuration='3' maxSlowCount='4' abortConnection='true'/>""";
    assertThat(slow(byAcks)).isEqualTo(new SlowConsumerStrategy(1, false, 2, 3, 4, true));
    assertThat(slow("<abortSlowConsumerStrategy/>"))
        .isEqualTo(new SlowConsumerStrategy(0, true, 30_000, 30_000, -1, false));
    assertThat(slow("<abortSlowAckConsumerStrategy maxTimeSinceLastAck='-1'/>")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "gcInactiveDestinations='true',60000",
        "gcInactiveDestinations='true' inactiveTimeoutBeforeGC='5',5",
        "gcInactiveDestinations='true' inactiveTimoutBeforeGC='6',6",
        "inactiveTimeoutBeforeGC='5',-1"
      })
  void idleTimeoutIsReadInBothSpellings(String attributes, long millis) {
    String xml = policies("<policyEntry queue='q' " + attributes + "/>");
    assertThat(policy(xml).removeIdleAfterMillis()).isEqualTo(millis);
  }

  @Test
  void removalOfIdleDestinationsWarnsWithoutAPeriod() {
    String xml = policies("<policyEntry queue='q' gcInactiveDestinations='true'/>");
    assertThat(texts(read(xml), Verdict.WARNED))
        .singleElement()
        .asString()
        .contains("schedulePeriodForDestinationPurge");
    String withPeriod = xml.replace("<broker>", "<broker schedulePeriodForDestinationPurge='1'>");
    assertThat(texts(read(withPeriod), Verdict.WARNED)).isEmpty();
  }

  private DeadLetterStrategy deadLetters(String strategy) {
    return policy(entry("deadLetterStrategy", strategy)).deadLetters();
  }

  private SlowConsumerStrategy slow(String strategy) {
    return policy(entry("slowConsumerStrategy", strategy)).slowConsumers();
  }

  private Policy policy(String xml) {
    return config(xml).engine().policies().of(Destination.queue("q"));
  }

  private static String bean(String className, String properties) {
    return "<bean class='%s%s'>%s</bean>".formatted(CLASSIC, className, properties);
  }

  private static String entry(String holder, String strategy) {
    return policies(
        "<policyEntry queue='q'><%s>%s</%s></policyEntry>".formatted(holder, strategy, holder));
  }
}
