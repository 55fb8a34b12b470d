package io.heraldmq.conformance.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.MessageConsumer;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which of a queue's consumers gets a message. */
class DispatchTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="solo.>" allConsumersExclusiveByDefault="true"/>
            <policyEntry queue="strict.>" strictOrderDispatch="true"/>
            <policyEntry queue="pair.>" consumersBeforeDispatchStarts="2"
              timeBeforeDispatchStarts="60000"/>
            <policyEntry queue="crowd.>" consumersBeforeDispatchStarts="5"/>
            """));
  }

  @Test
  void anExclusiveConsumerGetsEverythingEvenIfItCameLast() throws Exception {
    var ordinary = client().consume(queue);
    var exclusive = client().consume(broker.library().queue(name + "?consumer.exclusive=true"));
    send(queue, "a", "b", "c", "d");

    expect(exclusive, "a", "b", "c", "d");
    expectNothing(ordinary);
  }

  @Test
  void theNextExclusiveConsumerTakesOverWhereTheFirstLeftOff() throws Exception {
    var exclusively = broker.library().queue(name + "?consumer.exclusive=true");
    var active = client().consume(exclusively);
    var standby = client().consume(exclusively);
    send(queue, "a", "b", "c", "d");
    expect(active, "a", "b");
    expectNothing(standby);

    active.close();
    expectOnly(standby, "c", "d");
  }

  @Test
  void aPolicyCanMakeEveryConsumerExclusive() throws Exception {
    var first = client().consume(queue("solo." + name));
    var second = client().consume(queue("solo." + name));
    send(queue("solo." + name), "a", "b", "c", "d");

    expect(first, "a", "b", "c", "d");
    expectNothing(second);
  }

  @Test
  void aConsumerOfLowerPriorityGetsOnlyWhatTheHigherHasNoRoomFor() throws Exception {
    MessageConsumer low = client().consume(broker.library().queue(name + "?consumer.priority=1"));
    MessageConsumer high =
        client()
            .consume(broker.library().queue(name + "?consumer.priority=9&consumer.prefetchSize=3"));
    send(queue, "a", "b", "c", "d", "e");

    expectOnly(low, "d", "e");
    expectOnly(high, "a", "b", "c");
  }

  @Test
  void inStrictOrderOneConsumerIsFilledBeforeTheNextGetsAny() throws Exception {
    var jobs = queue("strict." + name);
    var first = client("jms.prefetchPolicy.all=3").consume(jobs);
    var second = client().consume(jobs);
    send(jobs, "a", "b", "c", "d", "e");

    expectOnly(second, "d", "e");
    expectOnly(first, "a", "b", "c");
  }

  @Test
  void aQueueCanWaitForItsConsumersSoThatGroupsAreSharedOut() throws Exception {
    var jobs = queue("pair." + name);
    var client = client();
    client.send(jobs, "red", GROUP, "red");
    client.send(jobs, "blue", GROUP, "blue");
    var first = client().consume(jobs);
    expectNothing(first);

    var second = client().consume(jobs);
    assertEquals(Set.of("red", "blue"), Set.of(textOf(next(first)), textOf(next(second))));
  }

  @Test
  void theWaitForConsumersEndsEvenIfThePolicyNamesNoTime() throws Exception {
    send(queue("crowd." + name), "job");

    expect(client().consume(queue("crowd." + name)), "job");
  }
}
