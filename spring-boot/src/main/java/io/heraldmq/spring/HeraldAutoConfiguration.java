package io.heraldmq.spring;

import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.embedded.EmbeddedBroker;
import jakarta.jms.ConnectionFactory;
import java.io.IOException;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jms.autoconfigure.JmsAutoConfiguration;
import org.springframework.boot.jms.autoconfigure.JmsProperties;
import org.springframework.boot.jms.autoconfigure.JndiConnectionFactoryAutoConfiguration;
import org.springframework.boot.jms.autoconfigure.health.JmsHealthContributorAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.jms.connection.CachingConnectionFactory;

/**
 * Gives a {@link ConnectionFactory}, a health indicator and, without {@code herald.url}, an {@link
 * EmbeddedBroker}. It gives none of them to an application that has a factory of its own.
 */
@AutoConfiguration(
    before = {JmsAutoConfiguration.class, JmsHealthContributorAutoConfiguration.class},
    after = JndiConnectionFactoryAutoConfiguration.class)
@ConditionalOnMissingBean(ConnectionFactory.class)
@EnableConfigurationProperties({HeraldProperties.class, JmsProperties.class})
public final class HeraldAutoConfiguration {
  private static final String CACHES = "spring.jms.cache.enabled";
  private static final Duration HEALTH_TIMEOUT = Duration.ofSeconds(5);

  HeraldAutoConfiguration() {}

  @Bean
  @Conditional(WithoutUrl.class)
  @ConditionalOnMissingBean
  EmbeddedBroker heraldBroker(
      HeraldProperties properties, Environment environment, ResourceLoader resources)
      throws IOException {
    return DevelopmentBroker.start(properties.embedded(), environment, resources);
  }

  @Bean
  Target heraldTarget(HeraldProperties properties, ObjectProvider<EmbeddedBroker> embedded) {
    return Target.of(properties, embedded);
  }

  @Bean("jmsConnectionFactory")
  @ConditionalOnBooleanProperty(name = CACHES, matchIfMissing = true)
  CachingConnectionFactory cachingConnectionFactory(Target target, JmsProperties jms) {
    var factory = new CachingConnectionFactory(target.factory());
    factory.setCacheConsumers(jms.getCache().isConsumers());
    factory.setCacheProducers(jms.getCache().isProducers());
    factory.setSessionCacheSize(jms.getCache().getSessionCacheSize());
    return factory;
  }

  @Bean("jmsConnectionFactory")
  @ConditionalOnBooleanProperty(name = CACHES, havingValue = false)
  HeraldConnectionFactory plainConnectionFactory(Target target) {
    return target.factory();
  }

  /** The name keeps out Spring Boot's own, which asks only the cached connection. */
  @Bean
  @ConditionalOnEnabledHealthIndicator("jms")
  @ConditionalOnMissingBean(name = {"jmsHealthIndicator", "jmsHealthContributor"})
  HealthIndicator jmsHealthIndicator(Target target) {
    return new BrokerHealth(target, HEALTH_TIMEOUT);
  }

  static final class WithoutUrl implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return !context.getEnvironment().containsProperty("herald.url");
    }
  }
}
