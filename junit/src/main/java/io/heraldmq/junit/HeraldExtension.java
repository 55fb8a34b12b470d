package io.heraldmq.junit;

import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.embedded.EmbeddedBroker;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.XAConnectionFactory;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Starts a broker before each test, and closes it afterwards.
 *
 * <pre>
 * &#64;ExtendWith(HeraldExtension.class)
 * class OrdersTest {
 *   &#64;Test
 *   void anOrderIsBilled(ConnectionFactory factory) { ... }
 * }
 * </pre>
 *
 * <p>A test, and its {@code BeforeEach} and {@code AfterEach} methods, may take an {@link
 * EmbeddedBroker}, a {@link ConnectionFactory}, an {@link XAConnectionFactory} or a {@link
 * HeraldConnectionFactory}. Tests may run in parallel unless their brokers share a name, a port or
 * a folder.
 */
public final class HeraldExtension
    implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(HeraldExtension.class);
  private static final Set<Class<?>> INJECTED =
      Set.of(
          EmbeddedBroker.class,
          ConnectionFactory.class,
          XAConnectionFactory.class,
          HeraldConnectionFactory.class);

  private final Supplier<EmbeddedBroker> starter;

  /** Gives each test an in-memory broker with the default settings. */
  public HeraldExtension() {
    this(() -> EmbeddedBroker.inMemory().start());
  }

  /**
   * For a {@code RegisterExtension} field.
   *
   * @param starter is called for each test, as with {@code EmbeddedBroker.inMemory()::start}
   */
  public HeraldExtension(Supplier<EmbeddedBroker> starter) {
    this.starter = starter;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    context.getStore(NAMESPACE).put(this, starter.get());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    EmbeddedBroker broker = context.getStore(NAMESPACE).remove(this, EmbeddedBroker.class);
    if (broker != null) {
      broker.close();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return INJECTED.contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    EmbeddedBroker broker = context.getStore(NAMESPACE).get(this, EmbeddedBroker.class);
    if (broker == null) {
      throw new ParameterResolutionException(
          "Each test has its own broker, so only a test and its @BeforeEach and @AfterEach"
              + " methods can take it");
    }
    return parameter.getParameter().getType() == EmbeddedBroker.class
        ? broker
        : broker.connectionFactory();
  }
}
