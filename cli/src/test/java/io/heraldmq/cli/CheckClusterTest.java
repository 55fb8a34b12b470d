package io.heraldmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckClusterTest {
  private static final String CONFIG =
      """
      <broker>
        <cluster node='a' groups='2'>
          <member name='a' address='127.0.0.1:7000'/>
          <member name='b' address='127.0.0.1:7002'/>
          <member name='c' address='127.0.0.1:7004'/>
          <shardedQueue name='orders'/>
        </cluster>
        <destinationPolicy><policyMap><policyEntries>
          <policyEntry queue='%s' allConsumersExclusiveByDefault='true'/>
        </policyEntries></policyMap></destinationPolicy>
      </broker>
      """;

  @TempDir Path folder;

  @Test
  void aPolicyThatAShardedQueueCannotHaveIsAnError() throws IOException {
    check("other").exits(0);
    assertThat(check("orders").exits(1).out())
        .containsSubsequence("orders cannot be spread over shards", "Herald would not start.");
  }

  private LiveBroker.Outcome check(String exclusiveQueue) throws IOException {
    Path file = Files.writeString(folder.resolve("a.xml"), CONFIG.formatted(exclusiveQueue));
    return new LiveBroker.User().run("check", "--data", folder.toString(), file.toString());
  }
}
