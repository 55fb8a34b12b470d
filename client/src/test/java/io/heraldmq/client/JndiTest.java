package io.heraldmq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.Serializable;
import java.util.List;
import java.util.Properties;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NameNotFoundException;
import javax.naming.Referenceable;
import javax.naming.spi.NamingManager;
import org.junit.jupiter.api.Test;

@SuppressWarnings("BanJNDI") // The context under test is in memory.
class JndiTest {
  @Test
  void theEnvironmentNamesFactoriesAndDestinations() throws Exception {
    var environment = new Properties();
    environment.setProperty(Context.INITIAL_CONTEXT_FACTORY, HeraldContextFactory.class.getName());
    environment.setProperty(Context.PROVIDER_URL, "tcp://a:1");
    environment.setProperty("queue.jms/orders", "shop.orders");
    var context = new InitialContext(environment);

    assertThat(context.lookup("ConnectionFactory")).isInstanceOf(HeraldConnectionFactory.class);
    assertThat(context.lookup("jms/orders")).isEqualTo(new HeraldQueue("shop.orders"));
    assertThat(context.lookup("dynamicTopics/prices")).isEqualTo(new HeraldTopic("prices"));
    assertThrows(NameNotFoundException.class, () -> context.lookup("other"));
    context.close();
  }

  @Test
  void administeredObjectsSurviveAsReferencesAndAsBytes() throws Exception {
    var factory = new HeraldConnectionFactory("tcp://a:1");
    factory.setTrustedPackages(List.of("com.example"));
    for (Referenceable object :
        List.of(factory, new HeraldQueue("a?consumer.exclusive=true"), new HeraldTopic("b"))) {
      var referenced =
          (Referenceable) NamingManager.getObjectInstance(object.getReference(), null, null, null);
      var carrier = new ObjectContent(Trust.ALL);
      carrier.setObject((Serializable) object);

      assertThat(referenced.getReference()).isEqualTo(object.getReference());
      assertThat(((Referenceable) carrier.getObject()).getReference())
          .isEqualTo(object.getReference());
    }
  }
}
