package io.heraldmq.admin.jolokia;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicLong;
import javax.management.MBeanServer;
import javax.management.MBeanServerConnection;
import javax.management.MBeanServerFactory;
import org.junit.jupiter.api.Test;

class AllowanceTest {
  @Test
  void answersUnderWayShareOneLimitAndGiveItBack() throws Exception {
    var bytesLeft = new AtomicLong(10_000);
    MBeanServer server = MBeanServerFactory.newMBeanServer();
    try (var first = new Allowance(bytesLeft);
        var second = new Allowance(bytesLeft)) {
      MBeanServerConnection greedy = first.metering(server, false);
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 1_000; i++) {
                  greedy.queryNames(null, null);
                }
              })
          .hasMessageContaining("fewer beans");
      assertThatThrownBy(() -> second.metering(server, false).queryNames(null, null))
          .hasMessageContaining("fewer beans");
    }
    assertThat(bytesLeft).hasValue(10_000);
  }
}
