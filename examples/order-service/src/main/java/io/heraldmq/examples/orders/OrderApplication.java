package io.heraldmq.examples.orders;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Places an order for each argument. Without {@code --herald.url=URL}, its broker is embedded. */
@SpringBootApplication
public class OrderApplication {
  public static void main(String[] args) {
    SpringApplication.run(OrderApplication.class, args);
  }

  @Bean
  ApplicationRunner placeOrders(Orders orders) {
    return arguments -> arguments.getNonOptionArgs().forEach(orders::place);
  }
}
