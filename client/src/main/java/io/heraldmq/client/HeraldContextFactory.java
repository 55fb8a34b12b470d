package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Hashtable;
import java.util.List;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.Name;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.OperationNotSupportedException;
import javax.naming.RefAddr;
import javax.naming.Reference;
import javax.naming.StringRefAddr;
import javax.naming.spi.InitialContextFactory;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/**
 * Finds this client's objects through JNDI. Name this class in {@code java.naming.factory.initial}
 * and the broker's URL in {@code java.naming.provider.url}. The context is read-only and holds:
 *
 * <ul>
 *   <li>a factory under each name in {@code connectionFactoryNames}, or else under {@code
 *       ConnectionFactory}, {@code QueueConnectionFactory}, {@code TopicConnectionFactory} and
 *       {@code XAConnectionFactory}; {@code connection.NAME.brokerURL} gives one its own URL;
 *   <li>a destination for each {@code queue.NAME} and {@code topic.NAME};
 *   <li>any destination under {@code dynamicQueues/} and {@code dynamicTopics/}.
 * </ul>
 *
 * <p>It also rebuilds a factory or destination that was bound in another directory, or that a
 * container describes with the attribute {@code brokerURL} or {@code name}.
 */
@SuppressWarnings("JdkObsolete") // JNDI's own interfaces have Hashtable.
public final class HeraldContextFactory implements InitialContextFactory, ObjectFactory {
  private static final String USUAL_FACTORIES =
      "ConnectionFactory,QueueConnectionFactory,TopicConnectionFactory,XAConnectionFactory";

  /** Called by JNDI. */
  public HeraldContextFactory() {}

  static Reference reference(Object object, String attribute, String value) {
    return new Reference(
        object.getClass().getName(),
        new StringRefAddr(attribute, value),
        HeraldContextFactory.class.getName(),
        null);
  }

  @Override
  public Context getInitialContext(Hashtable<?, ?> environment) throws NamingException {
    return new Names(new Hashtable<>(environment));
  }

  @Override
  public @Nullable Object getObjectInstance(
      Object object, Name name, Context context, Hashtable<?, ?> environment)
      throws NamingException {
    if (!(object instanceof Reference reference)) {
      return null;
    }
    String type = reference.getClassName();
    if (type.equals(HeraldQueue.class.getName())) {
      return new HeraldQueue(attribute(reference, "name"));
    } else if (type.equals(HeraldTopic.class.getName())) {
      return new HeraldTopic(attribute(reference, "name"));
    } else if (!type.equals(HeraldConnectionFactory.class.getName())) {
      return null;
    }
    var factory = new HeraldConnectionFactory(attribute(reference, "brokerURL"));
    if (reference.get("trustedPackages") != null) {
      factory.setTrustedPackages(split(attribute(reference, "trustedPackages")));
    }
    return factory;
  }

  private static String attribute(Reference reference, String name) throws NamingException {
    RefAddr address = reference.get(name);
    if (address == null) {
      throw new ConfigurationException(reference.getClassName() + " needs the attribute " + name);
    }
    return String.valueOf(address.getContent());
  }

  private static List<String> split(String text) {
    return Arrays.stream(text.split(",", -1)).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  /** It extends this class for the sake of its many methods, which here refuse. */
  private static final class Names extends InitialContext {
    private final Hashtable<?, ?> environment;

    Names(Hashtable<?, ?> environment) throws NamingException {
      super(true);
      this.environment = environment;
    }

    @Override
    public Object lookup(Name name) throws NamingException {
      return find(name.toString());
    }

    @Override
    public Object lookup(String name) throws NamingException {
      return find(name);
    }

    private Object find(String name) throws NamingException {
      String queue = name.startsWith("dynamicQueues/") ? afterSlash(name) : get("queue." + name);
      String topic = name.startsWith("dynamicTopics/") ? afterSlash(name) : get("topic." + name);
      if (queue != null) {
        return new HeraldQueue(queue);
      } else if (topic != null) {
        return new HeraldTopic(topic);
      } else if (split(requireNonNullElse(get("connectionFactoryNames"), USUAL_FACTORIES))
          .contains(name)) {
        return factory(name);
      }
      throw new NameNotFoundException(name);
    }

    @Override
    public Hashtable<?, ?> getEnvironment() {
      return new Hashtable<>(environment);
    }

    @Override
    protected Context getDefaultInitCtx() throws NamingException {
      throw new OperationNotSupportedException("This context only looks names up");
    }

    private HeraldConnectionFactory factory(String name) throws NamingException {
      String url = get("connection." + name + ".brokerURL");
      url = url == null ? get(Context.PROVIDER_URL) : url;
      if (url == null) {
        throw new ConfigurationException(Context.PROVIDER_URL + " is not set");
      }
      try {
        var factory = new HeraldConnectionFactory(url);
        factory.setCredentials(get(Context.SECURITY_PRINCIPAL), get(Context.SECURITY_CREDENTIALS));
        factory.setTrustedPackages(split(requireNonNullElse(get("trustedPackages"), "")));
        return factory;
      } catch (IllegalArgumentException e) {
        throw new ConfigurationException(e.getMessage());
      }
    }

    private @Nullable String get(String key) {
      return environment.get(key) instanceof String text ? text.strip() : null;
    }

    private static String afterSlash(String name) {
      return name.substring(name.indexOf('/') + 1);
    }
  }
}
