package io.heraldmq.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@SpringBootTest
@ExtendWith(OutputCaptureExtension.class)
class OrderApplicationTest {
  @Test
  void eachDepartmentGetsEveryOrderOnce(@Autowired Orders orders, CapturedOutput log) {
    orders.place("tea");
    orders.place("cake");

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(log.getOut())
                    .containsOnlyOnce("Billed tea")
                    .containsOnlyOnce("Billed cake")
                    .containsOnlyOnce("Shipped tea")
                    .containsOnlyOnce("Shipped cake"));
  }
}
