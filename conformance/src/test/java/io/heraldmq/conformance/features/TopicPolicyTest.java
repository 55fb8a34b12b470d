package io.heraldmq.conformance.features;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import org.junit.jupiter.api.Test;

/** What a topic keeps for subscribers that come late or fall behind. */
class TopicPolicyTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry topic="last.>">
              <subscriptionRecoveryPolicy>
                <lastImageSubscriptionRecoveryPolicy/>
              </subscriptionRecoveryPolicy>
            </policyEntry>
            <policyEntry topic="three.>">
              <subscriptionRecoveryPolicy>
                <fixedCountSubscriptionRecoveryPolicy maximumSize="3"/>
              </subscriptionRecoveryPolicy>
            </policyEntry>
            <policyEntry topic="recent.>">
              <subscriptionRecoveryPolicy>
                <timedSubscriptionRecoveryPolicy recoverDuration="2500"/>
              </subscriptionRecoveryPolicy>
            </policyEntry>
            <policyEntry topic="always.>" alwaysRetroactive="true">
              <subscriptionRecoveryPolicy>
                <lastImageSubscriptionRecoveryPolicy/>
              </subscriptionRecoveryPolicy>
            </policyEntry>
            <policyEntry topic="constant.>">
              <pendingMessageLimitStrategy>
                <constantPendingMessageLimitStrategy limit="3"/>
              </pendingMessageLimitStrategy>
            </policyEntry>
            <policyEntry topic="rate.>">
              <pendingMessageLimitStrategy>
                <prefetchRatePendingMessageLimitStrategy multiplier="2"/>
              </pendingMessageLimitStrategy>
            </policyEntry>
            """));
  }

  @Test
  void aRetroactiveConsumerStartsFromTheLastImageAndOthersDoNot() throws Exception {
    publish("last." + name, "old", "latest");
    var retroactive = retroactive("last." + name);
    var ordinary = client().consume(topic("last." + name));
    publish("last." + name, "live");

    expectOnly(retroactive, "latest", "live");
    expectOnly(ordinary, "live");
  }

  @Test
  void aFixedCountPolicyReplaysTheNewestMessagesInOrder() throws Exception {
    publish("three." + name, "a", "b", "c", "d", "e");

    expectOnly(retroactive("three." + name), "c", "d", "e");
  }

  @Test
  void aTimedPolicyForgetsOldMessages() throws Exception {
    publish("recent." + name, "stale");
    awaitClockPast(System.currentTimeMillis() + 4_000);
    publish("recent." + name, "fresh");

    expectOnly(retroactive("recent." + name), "fresh");
  }

  @Test
  void alwaysRetroactiveReplaysToConsumersThatDidNotAsk() throws Exception {
    publish("always." + name, "old", "latest");

    expectOnly(client().consume(topic("always." + name)), "latest");
  }

  @Test
  void aSlowSubscriberKeepsItsPrefetchAndTheNewestMessagesWhileOthersMissNothing()
      throws Exception {
    var slow = client("jms.prefetchPolicy.all=2").consume(topic("constant." + name));
    var roomy = client().consume(topic("constant." + name));
    publish("constant." + name, "a", "b", "c", "d", "e", "f", "g", "h");

    expectOnly(roomy, "a", "b", "c", "d", "e", "f", "g", "h");
    expectOnly(slow, "a", "b", "f", "g", "h");
  }

  @Test
  void thePendingLimitCanBeAMultipleOfThePrefetch() throws Exception {
    var slow = client("jms.prefetchPolicy.all=2").consume(topic("rate." + name));
    publish("rate." + name, "a", "b", "c", "d", "e", "f", "g", "h");

    expectOnly(slow, "a", "b", "e", "f", "g", "h");
  }

  private MessageConsumer retroactive(String topicName) throws JMSException {
    return client().consume(broker.library().topic(topicName + "?consumer.retroactive=true"));
  }

  private void publish(String topicName, String... texts) throws JMSException {
    var client = client().nonPersistent();
    for (String text : texts) {
      client.send(topic(topicName), text);
    }
  }
}
